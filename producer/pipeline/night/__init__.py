"""The online part of `refresh`: feeds, new papers and look-ups, side by side and in time."""
