"""Write clwb's man page, with the commands and options that its --help prints.

usage: man_page.py TEMPLATE CLWB OUTPUT
"""
import re
import subprocess
import sys
from pathlib import Path

# CLI11 starts descriptions in this column, on the next line where the name is too long.
DESCRIPTION_COLUMN = 30


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def roff(text: str) -> str:
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def entries(help_text: str, heading: str) -> list[tuple[str, str]]:
    """The names and descriptions under a heading."""
    section = help_text.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    found = []
    for entry in re.findall(r"^  \S.*(?:\n   .*)*", section, re.MULTILINE):
        first, _, rest = entry.partition("\n")
        name, description = (first, rest) if rest else (first[:DESCRIPTION_COLUMN], first[DESCRIPTION_COLUMN:])
        found.append((name.strip(), " ".join(description.split())))
    return found


def paragraph(name: str, description: str) -> str:
    name, *rules = re.split(r" (?=Needs:|Excludes:)", name)
    flag, _, value = name.replace(" REQUIRED", "").partition(" ")
    if not flag.startswith("-"):
        value = value.removeprefix("TEXT").strip()
    sentences = "".join(f"{roff(sentence)}.\n" for sentence in [description, *rules])
    return f".TP\n\\fB{roff(flag.replace(',', ', '))}\\fR \\fI{roff(value)}\\fR\n{sentences}"


def commands(clwb: str) -> str:
    text = ""
    for verb, description in entries(output_of(clwb, "--help"), "Subcommands"):
        help_text = output_of(clwb, verb, "--help")
        arguments = help_text.partition("[OPTIONS]")[2].partition("\n")[0]
        text += f'.SS "clwb {verb} [OPTIONS]{arguments}"\n{roff(description)}.\n'
        for name, meaning in entries(help_text, "Positionals") + entries(help_text, "Options"):
            if "--help" not in name:
                text += paragraph(name, meaning)
    return text.rstrip()


def main() -> None:
    template, clwb, output = sys.argv[1:]
    help_text = output_of(clwb, "--help")
    page = Path(template).read_text(encoding="utf-8")
    for key, text in {"VERSION": output_of(clwb, "--version").strip(),
                      "OPTIONS": "".join(paragraph(*entry) for entry in entries(help_text, "Options")).rstrip(),
                      "COMMANDS": commands(clwb),
                      "EXIT_CODES": roff(help_text.partition("Exit codes: ")[2].strip())}.items():
        page = page.replace(f"@{key}@", text)
    Path(output).write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
