"""`python -m exactgame`."""

from exactgame.cli.main import run

if __name__ == "__main__":
    run()
