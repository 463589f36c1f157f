"""A user's own agent, utility model and strategy model in the Prisoner's Dilemma."""

import json

import layla_ref as layla
from layla_ref.games.classic import prisoners_dilemma

Joint = tuple[int, ...]


class TitForTat:
    """Copies the other player's last action, but now and then forgives."""

    def __init__(self, seat: layla.Seat, forgiveness: float = 0.0) -> None:
        self.seat = seat
        self.forgiveness = forgiveness
        self.reply = 0

    def act(self) -> int:
        return 0 if self.seat.random.random() < self.forgiveness else self.reply

    def observe(self, joint: Joint, payoff: float) -> None:
        self.reply = joint[1 - self.seat.index]

    def save(self) -> str:
        return json.dumps(self.reply)

    def load(self, saved: str) -> None:
        self.reply = json.loads(saved)


class LastPayoff:
    """A utility model: a joint action pays what it paid last time."""

    def __init__(self, seat: layla.Seat) -> None:
        self.paid: dict[Joint, float] = {}

    def learn(self, joint: Joint, payoff: float) -> None:
        self.paid[joint] = payoff

    def predict(self, joint: Joint) -> float:
        return self.paid.get(joint, 0.0)


class LastSequel:
    """A strategy model: a joint action is followed by what followed it last time."""

    def __init__(self, seat: layla.Seat) -> None:
        self.sequel: dict[Joint, Joint] = {}

    def learn(self, before: Joint, after: Joint) -> None:
        self.sequel[before] = after

    def predict(self, joint: Joint) -> Joint:
        return self.sequel.get(joint, joint)


if __name__ == "__main__":
    agents: list[layla.AgentKind] = [
        layla.CustomAgent(TitForTat, {"forgiveness": 0.1}),
        layla.Layla(
            utility=layla.custom_utility(LastPayoff), strategy=layla.custom_strategy(LastSequel)
        ),
    ]
    print(layla.run(layla.Experiment(prisoners_dilemma(), agents, rounds=600, seeds=2)))
