"""Every number that decides a verdict, with its reason.

A similarity runs from 0 to 100 and compares squeezed text (see `normalise.squeeze`). For each
`MIN_` and `MAX_` value, tests/matching/verdicts.jsonl holds a reference on either side of it.
After changing one, raise `RULES_VERSION` in resolve.py.
"""

# Titles: what counts as one

# A parsed title with fewer long words may be a journal or a name, so it contradicts nothing.
MIN_BELIEVABLE_TITLE_WORDS = 2
# Unrelated authors hardly ever both choose a title with this many letters and significant words.
MIN_DISTINCTIVE_LETTERS = 28
MIN_DISTINCTIVE_WORDS = 4
# Chinese and Japanese have no spaces, and say in one character what takes three letters.
MIN_DISTINCTIVE_IDEOGRAPHS = 10
# A shorter title, or piece of one, is shared by chance even among authors of one surname.
MIN_TELLING_TITLE_LETTERS = 20
# A shorter main title ("Go: ...") is found in any reference.
MIN_MAIN_TITLE_LETTERS = 4

# Titles: how alike

# The default of the `min_title_similarity` setting: a typing error in one letter of ten.
DEFAULT_TITLE_SIMILARITY = 90
# Titles on one subject reach this by chance. Below it, they are simply different.
MIN_REWORDED_SIMILARITY = 65
# Below this, titles that each have words of their own are unrelated, even on the same page.
MIN_RELATED_SIMILARITY = 72
# One wrong letter in five is a typing error, and more makes another word.
MIN_MISSPELT_WORD_SIMILARITY = 80
# So few letters differ by misreading or by British spelling, and make no finding.
MAX_DAMAGED_LETTERS = 2
# A word this short is found inside others by chance, and is often a symbol: "W", "Zn", "RNA".
MAX_SYMBOL_LETTERS = 3
# Shorter words are shared by titles that have nothing to do with each other.
MIN_TELLING_WORD_LETTERS = 5
# A preprint with an id is taken to be retitled if it keeps this share of its title's long words.
MIN_KEPT_WORDS_PERCENT = 50
# With fewer than this share, the title is faulted even if the earlier versions are not known.
MIN_RETITLED_WORDS_PERCENT = 30
# In a title this long, a lone number is a formula or debris ("L2", "(2002)") and not a version.
MIN_LONG_TITLE_WORDS = 8
# Beside an identifier, a title may lie anywhere in the text, if it is this close and this long.
MIN_EMBEDDED_SIMILARITY = 88
MIN_EMBEDDED_LETTERS = 12
# Journals reword titles, and the DOI that a preprint states has already said which work is meant.
MIN_STATED_DOI_SIMILARITY = 75

# Titles in other words. Too low a value takes the authors' next paper for the cited one.

# When the first author or the year differs, or the reference names another venue.
MIN_DOUBTFUL_SIMILARITY = 94
# When the team and the year agree.
MIN_DATED_SIMILARITY = 90
# New versions of a preprint are often retitled, and a large team rarely posts two alike.
MIN_RETITLED_SIMILARITY = 84
MIN_RETITLING_TEAM = 4
# At the work's own venue, if words are only lost or gained: authors take a new paper elsewhere.
MIN_SHORTENED_SIMILARITY = 85

# Authors

# Later authors add no evidence that it is the same work.
COMPARED_AUTHORS = 6
# A surname of this many letters is not found inside other names by chance.
MIN_LONG_SURNAME_LETTERS = 5
# One wrong letter in six.
MIN_MISSPELT_SURNAME_SIMILARITY = 83
# So alike that the two may be one person, although that cannot be relied on.
MIN_GARBLED_SURNAME_SIMILARITY = 70
# A catalog may have cut a list of this many authors short, so that more names contradict nothing.
MIN_CUT_LIST_AUTHORS = 6
# No style cuts a list this short without saying so, and it has no first line for a PDF to lose.
MAX_UNCUT_LIST_AUTHORS = 2
# One other forename may be a nickname or a slip. This many are other people.
MIN_OTHER_FORENAMES = 2
# A work with this many authors may be cited by its collaboration, volume and page alone.
MIN_COLLABORATION_AUTHORS = 20
# An organisation stands for a team of this size, under a title with this many words.
MIN_REPORT_AUTHORS = 6
MIN_REPORT_TITLE_WORDS = 3

# Years

# How long a preprint usually waits for its journal.
MAX_YEARS_IN_PRESS = 3
# How far apart a preprint and its published version can be. Some are posted after they appear.
MAX_YEARS_TO_PRINT = 6
MAX_YEARS_POSTED_LATE = 2
# An article can be online this long before its issue, and either year may be given.
MAX_YEARS_ONLINE_FIRST = 2

# Venues and kinds of work

# A spelt-out venue is another one if no more of its words than this are in the work's.
MAX_OTHER_VENUE_SHARED_PERCENT = 50
# An item in a journal that is this short may be a review of the book whose title it bears.
MAX_REVIEW_PAGES = 2

# Identifiers

# A printed DOI this like the work's is a mistyped copy of it, and not another edition's.
MIN_MISTYPED_DOI_SIMILARITY = 92

# Ranking

# A rival closer than this many points of the score makes a tie.
MIN_LEAD = 2
# Reworded titles vary more in their similarity, so the winner must be further ahead.
MIN_LEAD_IF_REWORDED = 4
