"""Who reviewed what, what they wrote, and who their friends are, as blocks of JSON Lines."""

from base64 import urlsafe_b64encode
from collections.abc import Iterator

import numpy as np

from benchmarks.release import vocabulary as words
from benchmarks.release.businesses import Invented, invent_businesses
from benchmarks.release.vocabulary import METROS, TRADES
from engine.core.arrays import Ints

BUSINESSES, REVIEWS, TIPS, USERS = 150_346, 6_990_280, 908_915, 1_987_897
_BLOCK = 20_000
_FACTORS = 4
_FIRST_SECOND, _LAST_SECOND = 1_108_000_000, 1_642_600_000
_COMPLIMENTS = "hot,more,profile,cute,list,note,plain,cool,funny,writer,photos"
_USER_TAIL = "".join(f',"compliment_{kind}":0' for kind in _COMPLIMENTS.split(",")).encode()


class Release:
    """Ratings are 3.85 + quality + generosity + a liking for one cuisine + p . q + noise."""

    def __init__(self, scale: float, seed: int = 0) -> None:
        self._dice = dice = np.random.default_rng(seed)
        self._scale = scale
        self.businesses: list[Invented] = invent_businesses(round(BUSINESSES * scale), seed)
        self._trade = np.array([business.trade for business in self.businesses])
        self._business_ids = [b.record["business_id"].encode() for b in self.businesses]
        counts = self._share_out(
            round(REVIEWS * scale), np.array([b.popularity for b in self.businesses]), least=5
        )
        self._place = np.repeat(np.arange(len(counts)), counts)
        self._user, favourite, self._metro_start = self._choose_reviewers()
        users = len(favourite)
        self._user_ids = self._ids(users)
        quality = np.array([business.quality for business in self.businesses])
        stars = 3.85 + quality[self._place] + dice.normal(0, 0.5, users)[self._user]
        stars += 0.35 * (favourite[self._user] == self._trade[self._place])
        for _ in range(_FACTORS):
            taste, character = dice.normal(0, 0.4, users), dice.normal(0, 0.4, len(counts))
            stars += taste[self._user] * character[self._place]
        self._stars = np.rint(stars + dice.normal(0, 1.2, len(stars))).clip(1, 5).astype(np.int8)
        averages = np.rint(2 * np.bincount(self._place, self._stars) / counts) / 2
        for business, count, average in zip(self.businesses, counts, averages, strict=True):
            business.record.update(review_count=int(count), stars=float(average))
        self._prose, self._word_starts = self._write_prose()
        self._dishes = [[dish.encode() for dish in trade.dishes] for trade in TRADES]

    def reviews(self) -> Iterator[bytes]:
        line = (
            b'{"review_id":"%b","user_id":"%b","business_id":"%b","stars":%d.0,'
            b'"useful":0,"funny":0,"cool":0,"text":"%b","date":"%b"}\n'
        )
        # As in the real file, a tenth of the businesses at a time, shuffled within that.
        tenth = self._place * 10 // len(self.businesses)
        order = np.argsort(tenth + self._dice.random(len(tenth)))
        for start in range(0, len(order), _BLOCK):
            chosen = order[start : start + _BLOCK]
            places = self._place[chosen]
            rows = zip(
                self._ids(len(chosen)).tolist(),
                self._user_ids[self._user[chosen]].tolist(),
                [self._business_ids[place] for place in places.tolist()],
                self._stars[chosen].tolist(),
                self._texts(places, median_words=72),
                self._dates(len(chosen)),
                strict=True,
            )
            yield b"".join([line % row for row in rows])

    def tips(self) -> Iterator[bytes]:
        line = b'{"user_id":"%b","business_id":"%b","text":"%b","date":"%b","compliment_count":0}\n'
        total = round(TIPS * self._scale)
        for start in range(0, total, _BLOCK):
            chosen = self._dice.integers(len(self._place), size=min(_BLOCK, total - start))
            rows = zip(
                self._user_ids[self._user[chosen]].tolist(),
                [self._business_ids[place] for place in self._place[chosen].tolist()],
                self._texts(self._place[chosen], median_words=7),
                self._dates(len(chosen)),
                strict=True,
            )
            yield b"".join([line % row for row in rows])

    def checkins(self) -> Iterator[bytes]:
        dates = self._dates(16_000)
        for business in self.businesses:
            visits = b", ".join(dates[: 2 * business.record["review_count"]])
            name = business.record["business_id"].encode()
            yield b'{"business_id":"%b","date":"%b"}\n' % (name, visits)

    def users(self) -> Iterator[bytes]:
        """Nearly half have no friends, a few have thousands, and most friends wrote no review."""
        line = (
            b'{"user_id":"%b","name":"Reviewer","review_count":%d,"yelping_since":"%b","useful":0,'
            b'"funny":0,"cool":0,"elite":"","friends":"%b","fans":0,"average_stars":3.75%b}\n'
        )
        dice, written = self._dice, np.bincount(self._user)
        order = dice.permutation(len(written))
        for start in range(0, len(order), _BLOCK):
            users = order[start : start + _BLOCK]
            counts = dice.lognormal(3.6, 1.4, len(users)).clip(1, 15_000).astype(int)
            counts *= dice.random(len(users)) < 0.56
            friends = self._ids(int(counts.sum()))
            local = np.flatnonzero(dice.random(len(friends)) < 0.07)
            metro = np.searchsorted(self._metro_start, np.repeat(users, counts)[local], "right")
            friends[local] = self._user_ids[
                dice.integers(self._metro_start[metro - 1], self._metro_start[metro])
            ]
            joined = np.strings.add(friends, b", ").tobytes()
            ends = (np.cumsum(counts) * 24).tolist()
            rows = zip(
                self._user_ids[users].tolist(),
                written[users].tolist(),
                self._dates(len(users)),
                [joined[a:b][:-2] or b"None" for a, b in zip([0, *ends[:-1]], ends, strict=True)],
                strict=True,
            )
            yield b"".join([line % (*row, _USER_TAIL) for row in rows])

    def _choose_reviewers(self) -> tuple[Ints, Ints, Ints]:
        """Each review's user, each user's favourite trade, and each metro area's first user."""
        dice = self._dice
        metro_of = np.array([business.metro for business in self.businesses])[self._place]
        user = np.empty(len(self._place), dtype=np.int64)
        favourites, starts = [], [0]
        for metro in range(len(METROS)):
            reviews = np.flatnonzero(metro_of == metro)
            count = -(-len(reviews) * USERS // REVIEWS)
            favourite = self._trade[self._place[dice.choice(reviews, count)]]
            zeal = dice.lognormal(0, 2.0, count).clip(max=9000)
            writers = np.repeat(np.arange(count), self._share_out(len(reviews), zeal, least=1))
            # Sorting both sides by trade pairs them up; blurring most keys leaves a leaning.
            keys = (favourite[writers], self._trade[self._place[reviews]])
            by_taste, by_trade = (np.argsort(self._blur(key)) for key in keys)
            user[reviews[by_trade]] = starts[-1] + writers[by_taste]
            favourites.append(favourite)
            starts.append(starts[-1] + count)
        return user, np.concatenate(favourites), np.array(starts)

    def _blur(self, keys: Ints) -> np.ndarray:
        kept = self._dice.random(len(keys)) < 0.55
        return np.where(kept, keys, self._dice.permutation(keys)) + self._dice.random(len(keys))

    def _share_out(self, total: int, weights: np.ndarray, least: int) -> Ints:
        if not len(weights):
            return np.empty(0, dtype=np.int64)
        return least + self._dice.multinomial(total - least * len(weights), weights / weights.sum())

    def _ids(self, count: int) -> np.ndarray:
        letters = urlsafe_b64encode(self._dice.bytes(18 * count))
        return np.frombuffer(letters, "S24").astype("S22")

    def _dates(self, count: int) -> list[bytes]:
        seconds = _FIRST_SECOND + self._dice.beta(4, 1.6, count) * (_LAST_SECOND - _FIRST_SECOND)
        stamps = seconds.astype(np.int64).astype("datetime64[s]").astype("S19")
        return [stamp.replace(b"T", b" ") for stamp in stamps.tolist()]

    def _write_prose(self) -> tuple[bytes, Ints]:
        """A long run of words with Zipf's frequencies, which reviews are cut from."""
        dice = self._dice
        parts = np.array(words.SYLLABLES)[dice.integers(len(words.SYLLABLES), size=(150_000, 4))]
        rare = ["".join(row[: 2 + min(rank // 2500, 2)]) for rank, row in enumerate(parts.tolist())]
        known = [word.encode() for word in (*words.COMMON_WORDS, *rare)]
        odds = (np.arange(len(known)) + 2.7) ** -1.12
        count = max(100_000, round(8_000_000 * min(self._scale, 1) ** 0.5))
        drawn = dice.choice(len(known), count, p=odds / odds.sum())
        gaps = [b" ", b". ", b", ", b".\\n\\n"]
        after = dice.choice(len(gaps), count, p=(0.88, 0.07, 0.04, 0.01))
        run = [known[w] + gaps[g] for w, g in zip(drawn.tolist(), after.tolist(), strict=True)]
        return b"".join(run), np.cumsum([0, *map(len, run)])

    def _texts(self, places: Ints, median_words: int) -> list[bytes]:
        dice, starts = self._dice, self._word_starts
        lengths = dice.lognormal(np.log(median_words), 0.8, len(places)).clip(1, 950).astype(int)
        first = dice.integers(len(starts) - 1000, size=len(places))
        picks = dice.geometric(0.3, len(places)) - 1
        texts = []
        for start, end, trade, pick in zip(
            starts[first].tolist(),
            starts[first + lengths].tolist(),
            self._trade[places].tolist(),
            picks.tolist(),
            strict=True,
        ):
            dishes = self._dishes[trade]
            texts.append(self._prose[start:end] + (dishes[pick] if pick < len(dishes) else b""))
        return texts
