"""Papers typeset from catalog works, whose reference lists are therefore known."""
