"""Train or fine-tune a paraphraser: `accelerate launch training/train_paraphraser.py CONFIG --data FILE`."""

import sys
from pathlib import Path

if not __package__:  # started by its path, so Python looks for imports in this folder and not in the clone
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from training.paraphraser.arguments import parse_settings
from training.paraphraser.run import train


def main() -> None:
    try:
        train(parse_settings())
    except (OSError, ValueError) as error:
        print(f"error: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
