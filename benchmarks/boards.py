"""How many seeded random boards of 3 to 5 positions are settled for all n, and why not the rest.

Usage: python benchmarks/boards.py [COUNT [SEED]]
"""

import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import exactgame as eg


def main(count: int = 100, seed: int = 0) -> None:
    rng = random.Random(seed)
    boards, settled = Counter[int](), Counter[int]()
    slowest = total = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for k in range(count):
            labels = [rng.randint(-9, 9) for _ in range(3 + k % 3)]
            file = Path(folder, f"board-{k}.toml")
            file.write_text(f'[game]\nkind = "board"\nlabels = {labels}\nrounds = "n"\n')
            start = time.process_time()
            answer = eg.solve(eg.load(str(file)))
            seconds = time.process_time() - start
            slowest, total = max(slowest, seconds), total + seconds
            boards[len(labels)] += 1
            settled[len(labels)] += answer.exit_code == 0
            if answer.exit_code:
                print(labels, next(x for x in answer.render().splitlines() if "Undecided" in x))
    for size in sorted(boards):
        print(f"{size} positions: {settled[size]} of {boards[size]} settled")
    print(f"CPU seconds: {total:.1f} in all, and at most {slowest:.1f} for one board")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
