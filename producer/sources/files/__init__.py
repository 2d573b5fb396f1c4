"""What the readers of catalog files and replies share."""
