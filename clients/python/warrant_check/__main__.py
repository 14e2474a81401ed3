"""Says how many of the replies in a log of conversations would be sent, reviewed and blocked, and why."""

import argparse
import json
import sys

from . import Checker, WarrantError


def main() -> int:
    parser = argparse.ArgumentParser(prog="warrant-check", description=__doc__)
    parser.add_argument("log", help="JSON or JSON Lines, with conversations in OpenAI's or Anthropic's form")
    parser.add_argument("-k", "--knowledge", action="append", default=[], metavar="SOURCE", help="more knowledge")
    parser.add_argument("--phrasings", action="append", default=[], metavar="FILE", help="your wordings and dictionary")
    parser.add_argument("--we", metavar="NAME", help='whom "we" and "our" mean')
    parser.add_argument("--now", metavar="DATE", help="today, for conversations that do not give their own")
    parser.add_argument("--currency", metavar="CODE", help="the currency of amounts that state none")
    parser.add_argument("--json", action="store_true", help="print every finding, as JSON")
    options = vars(parser.parse_args())
    log, as_json = options.pop("log"), options.pop("json")
    try:
        with Checker(**options) as checker:
            summary = checker.summarize(log)
    except (WarrantError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    print(json.dumps(summary.to_json()) if as_json else summary)
    return 2 if summary.errors else 0


if __name__ == "__main__":
    sys.exit(main())
