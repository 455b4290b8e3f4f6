"""What outlasts a conversation: one person's memories, profile and past messages in one tenant."""
