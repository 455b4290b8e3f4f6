"""PDFs, scans and photos as text and fields. Files are opened in a process of their own: see `reader`."""
