"""Tokenised English back to prose."""

import re

_ENDING = r"(?:s|t|re|ve|ll|m|d)(?!\S)"
_NEEDLESS_SPACE = re.compile(
    rf"""[ ](?: (?= [,.:;?!%)\]”»…™®°’] | [-/](?!\S) )    # before a closing mark, hyphen or slash
              | (?<= [(\[“‘«$€£₹₡¡¿°][ ] )                # after an opening mark
              | (?<= [ ][-/][ ] )
              | (?= n['’]t(?!\S) | '[ ]?{_ENDING} )       # do n't, it 's
              | (?<= ['’][ ] ) (?= {_ENDING} )            # it ’ s
              | (?<= s[ ] ) (?= '(?!\S) )                 # workers '
              | (?<= [^s][ ]'[ ] )                        # he said ' no
              | (?<= \d[ ] ) (?= s(?!\S) )                # 1970 s
            )""",
    re.VERBOSE | re.IGNORECASE,
)
# A quotation that runs on into the next paragraph has no closing mark.
_QUOTATION = re.compile(r'" ?([^"]*?) ?("|$)')


def to_prose(tokens: list[str]) -> str:
    """Join tokens as a writer would. Curly apostrophes become straight, as they are in the Worldwide test rows."""
    text = _NEEDLESS_SPACE.sub("", " ".join(tokens))
    return _QUOTATION.sub(r'"\1\2', text).replace("‘", "'").replace("’", "'")
