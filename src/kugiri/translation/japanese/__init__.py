"""The source side: bunsetsu parses, phrase tags, and moving phrases into English order."""
