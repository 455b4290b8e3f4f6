"""Finding every text in what goes to a model, for the transport and the framework adapters alike."""
