"""A conversation's earlier turns, on their way back to the model. `masker.History` is the whole path."""
