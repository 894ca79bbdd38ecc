"""Run a page of the manual, and compare the output that it shows with what the code prints.

`python -m tests.printed [PAGE...]` rewrites the outputs that differ, in those pages or in all.
"""

import io
import re
import shlex
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from decimal import Decimal
from difflib import SequenceMatcher
from pathlib import Path

import matplotlib

from inertia import InertiaError
from inertia.cli.main import main
from tests.manual import BLOCK, EXCHANGE, PAGES, draw_few_frames, without_prompts, write_readers_files

NUMBER = re.compile(r"-?\d+(?:\.(?!\.)\d*)?(?:e[-+]?\d+)?")
OMISSION = "..."
NOISE = Decimal("1e-11")  # what should be zero prints as up to this much, even as an angle in degrees
FULL_PRECISION = Decimal("1e-9")  # the relative difference between machines in a number printed with all its digits
REFUSAL = re.compile(r"^(inertia|InertiaError): ", re.MULTILINE)


def corrected(page):
    """The page's text, with the real output in place of each that differs. It runs in the current folder."""
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    write_readers_files()

    def correct_exchange(exchange):
        typed, shown = exchange["typed"], exchange["shown"]
        printed = run_command(typed[2:]) if typed.startswith("$") else run_statement(without_prompts(typed), names)
        hides_a_refusal = REFUSAL.search(printed) and not REFUSAL.search(shown)
        if hides_a_refusal:
            return typed + printed
        return typed + (shown if agree(shown, printed) else excerpt(printed, like=shown))

    def correct_block(block):
        if block["file"]:
            Path(block["file"]).write_text(block["text"], encoding="utf-8")
        elif block["language"] == "python":
            exec(compile("\n" * text.count("\n", 0, block.start("text")) + block["text"], page, "exec"), names)
        elif exchange := EXCHANGE.get(block["language"]):
            return f"```{block['language']}\n{exchange.sub(correct_exchange, block['text'])}```"
        return block[0]

    return BLOCK.sub(correct_block, text)


def run_statement(code, names):
    with redirect_stdout(io.StringIO()) as output:
        try:
            exec(compile(code, "<example>", "single"), names)
        except InertiaError as error:
            print(f"Traceback (most recent call last):\n  ...\nInertiaError: {error}")
    return output.getvalue()


def run_command(line):
    match shlex.split(line.replace("\\\n", " "), comments=True):
        case ["inertia", *arguments]:
            with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
                main(arguments)
            return output.getvalue()
        case ["cat", name]:
            return Path(name).read_text(encoding="utf-8").rstrip("\n") + "\n"
    raise ValueError(f"a console block runs only `inertia` and `cat FILE`; put this in an sh block: {line}")


def agree(shown, printed):
    """Whether they are the same, but for spacing, rounding, and whatever `...` stands for."""
    tokens = re.compile(rf"{NUMBER.pattern}|\w+|\S").findall
    real, ends = tokens(printed.replace(OMISSION, "")), [0]
    for index, part in enumerate(map(tokens, shown.split(OMISSION))):
        starts = range(ends[0], len(real) - len(part) + 1) if index else [0] * (len(part) <= len(real))
        ends = [at + len(part) for at in starts if all(map(same_token, part, real[at : at + len(part)]))]
        if not ends:
            return False
    return len(real) in ends


def same_token(shown, printed):
    if shown == printed or not (NUMBER.fullmatch(shown) and NUMBER.fullmatch(printed)):
        return shown == printed
    first, second = Decimal(shown), Decimal(printed)
    _, digits, exponent = min(first.as_tuple(), second.as_tuple(), key=lambda number: number.exponent)
    # A count, or a short number such as 0.5, is taken as exact.
    last_digit = Decimal(10) ** exponent if len(digits) >= 3 and "." in shown + printed else 0
    return abs(first - second) <= max(last_digit, NOISE, FULL_PRECISION * abs(second))


def excerpt(printed, like):
    """The printed text, with the same lines left out as in the old text where that can be done."""
    lines, kept = printed.splitlines(keepends=True), []
    for old in re.split(r"^ *\.\.\.\n", like, flags=re.MULTILINE):
        count = old.count("\n")
        windows = ["".join(lines[at : at + count]) for at in range(len(lines))]
        kept.append(max(windows, key=lambda new: SequenceMatcher(None, old, new).ratio(), default=""))
    shorter = f"{OMISSION}\n".join(kept)
    return shorter if agree(shorter, printed) else printed


if __name__ == "__main__":
    matplotlib.use("Agg")
    draw_few_frames()
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()):
            new = corrected(page)
        if new != page.read_text(encoding="utf-8"):
            page.write_text(new, encoding="utf-8")
            print(f"Rewrote {page}" + (", which shows a refusal" if REFUSAL.search(new) else ""))
