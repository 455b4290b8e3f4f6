"""A tenant's policy, for its owner: saving it, its versions, and its preview."""
