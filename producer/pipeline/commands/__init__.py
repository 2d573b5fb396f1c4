"""What each command does, as a sequence of stages."""
