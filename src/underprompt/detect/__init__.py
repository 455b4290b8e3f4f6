"""Finding personal values in free text."""

from underprompt.detect.labels import kind_of_label
from underprompt.detect.plain import plain_value
from underprompt.detect.scanner import MAX_TEXT_LENGTH, Scanner

__all__ = ["MAX_TEXT_LENGTH", "Scanner", "kind_of_label", "plain_value"]
