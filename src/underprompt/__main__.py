"""`python -m underprompt`."""

from underprompt.cli import main

main()
