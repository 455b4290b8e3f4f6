"""Who may read and be shown what."""
