//! The rounds of an experiment, and the purposes of their pairs.
//!
//! The rounds' sizes never depend on when a run is to stop, so it can be extended.

use std::ops::Range;

/// Rounds in which the engine's beliefs move from the first guesses to the measurements. They are not counted,
/// and more follow them for as long as the beliefs prove wrong.
pub(crate) const SETTLING_ROUNDS: usize = 3;
const SETTLING_PAIRS: u64 = 60;
/// A later round adds one part in so many to the run, within these bounds.
const GROWTH: u64 = 8;
const SMALLEST_ROUND: u64 = 100;
const LARGEST_ROUND: u64 = 20_000;

/// A round is planned from those that ended at least so many pairs before it, and at least one part in so many of
/// the run. The games between keep every worker busy meanwhile.
const SHORTEST_LAG: u64 = 200;
const LAG_DIVISOR: u64 = 3;

#[derive(Clone)]
pub(crate) struct Round {
    pub number: usize,
    pub pairs: Range<u64>,
}

impl Round {
    pub fn all() -> impl Iterator<Item = Round> {
        std::iter::successors(Some(Round { number: 0, pairs: 0..SETTLING_PAIRS }), |last| {
            let number = last.number + 1;
            let start = last.pairs.end;
            let later_size = (start / GROWTH).clamp(SMALLEST_ROUND, LARGEST_ROUND);
            let size = if number < SETTLING_ROUNDS { SETTLING_PAIRS } else { later_size };
            Some(Round { number, pairs: start..start + size })
        })
    }

    /// The last of the rounds that it is planned from, if there are any.
    pub fn last_known(&self) -> Option<Round> {
        let lag = SHORTEST_LAG.max(self.pairs.start / LAG_DIVISOR);
        Round::all().take_while(|earlier| earlier.pairs.end + lag <= self.pairs.start).last()
    }

    /// How many rounds it is planned from.
    pub fn known_rounds(&self) -> usize {
        self.last_known().map_or(0, |last| last.number + 1)
    }

    /// Whether it is played on little more than the first guesses.
    pub fn is_early(&self) -> bool {
        self.number < SETTLING_ROUNDS
    }
}

/// One of an experiment's budgets. Without a ladder there is no middle one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rung {
    /// The one that the results are for.
    Top,
    Middle,
    /// On a ladder most games are played here. Otherwise a few are, to show the drift with depth.
    Bottom,
}

/// Each rung of a ladder has this many doublings of the budget of the one below.
pub(crate) const DOUBLINGS_PER_RUNG: u32 = 2;

/// The rungs of a ladder's pairs, in turn. The top takes about three quarters of the time, since only it can fix the
/// unit's worth in strong play. They are spread evenly, so that a run may stop anywhere.
const LADDER: [Rung; 10] = {
    use Rung::{Bottom, Middle, Top};
    [Top, Bottom, Bottom, Middle, Bottom, Top, Bottom, Bottom, Bottom, Bottom]
};
const WITH_SHALLOW_GAMES: [Rung; 3] = [Rung::Top, Rung::Top, Rung::Bottom];

/// How an experiment shares its pairs among its budgets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Budgets {
    One,
    /// A third of the later pairs have a smaller one.
    WithShallowGames,
    Ladder,
}

impl Budgets {
    /// The rung whose games settle the engine and steer the design.
    pub fn steering(self) -> Rung {
        if self == Budgets::Ladder { Rung::Bottom } else { Rung::Top }
    }

    /// Whether a plan waits for the games on a rung. It does not for those that take longer than the steering ones.
    pub fn waits_for(self, rung: Rung) -> bool {
        self != Budgets::Ladder || rung == Rung::Bottom
    }

    fn turns(self) -> &'static [Rung] {
        match self {
            Budgets::One => &[Rung::Top],
            Budgets::WithShallowGames => &WITH_SHALLOW_GAMES,
            Budgets::Ladder => &LADDER,
        }
    }

    /// The share of the pairs on a rung, once a run is under way.
    pub fn share(self, rung: Rung) -> f64 {
        self.turns().iter().filter(|&&turn| turn == rung).count() as f64 / self.turns().len() as f64
    }

    /// The rung of each of a round's pairs. No long game is played before the engine has had time to settle.
    pub fn rungs(self, round: &Round) -> impl Iterator<Item = Rung> + Clone + use<> {
        let rounds = if self == Budgets::Ladder { round.known_rounds() } else { round.number };
        let rung = move |pair: u64| match rounds < SETTLING_ROUNDS {
            true => self.steering(),
            false => self.turns()[(pair % self.turns().len() as u64) as usize],
        };
        round.pairs.clone().map(rung)
    }
}

/// What a pair of games is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Precision,
    Scale,
    Singles,
    /// It sets a few strong pieces against many lesser ones.
    Large,
    Uniform,
    Trade,
    /// It is played from the start as it stands.
    Balance,
    /// It is played at the smaller budget of a run with no ladder.
    Depth,
}

impl Purpose {
    pub fn name(self) -> &'static str {
        match self {
            Purpose::Precision => "precision",
            Purpose::Scale => "scale",
            Purpose::Singles => "singles",
            Purpose::Large => "large",
            Purpose::Uniform => "uniform",
            Purpose::Trade => "trade",
            Purpose::Balance => "balance",
            Purpose::Depth => "depth",
        }
    }
}

impl Rung {
    pub const ALL: [Rung; 3] = [Rung::Top, Rung::Middle, Rung::Bottom];

    /// Its budget on a ladder whose top has so many nodes.
    pub fn nodes(self, top: u64) -> u64 {
        top >> (DOUBLINGS_PER_RUNG * self as u32)
    }
}
