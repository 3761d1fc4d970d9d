//! Whether a start is fair, and how it plays.

use std::collections::BTreeMap;

use pawnbroker_engine::{Color, Kind, Position};
use pawnbroker_selfplay::{Arrays, Asset, Error, Imbalance, Openings, Phase, Tactic};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::inquiry::{Inquiry, Report};
use super::standing::Standing;
use crate::design::brief::{Aim, Assignment, Brief, ShallowGames, every_value};
use crate::evidence::Evidence;
use crate::evidence::model::Model;
use crate::evidence::schedule::{Purpose, Rung};
use crate::experiment::Experiment;
use crate::findings::even_trades::armies;
use crate::findings::profile::Profile;
use crate::findings::{sway, warnings};
use crate::fit::{Estimate, Fit, Scale, Term, deeper_range, sigmoid};
use crate::unit::Unit;

/// The most men that a handicap takes away.
const LARGEST_HANDICAP: usize = 3;
/// Repeated games are worth a warning once they are more than one in so many, and end a run that has no limit once
/// they are all but one in so many.
const MANY_REPEATS: u64 = 10;
/// With fewer games at the smaller budget, a score's drift is lost in an error of ten points.
const FEWEST_SHALLOW_GAMES: usize = 100;

/// Asks for the [`Balance`] of the start, or of the experiment's `setting`. Its precision is a share of the score.
/// Where the armies differ, a third of its games measure the pieces, to give the gap a scale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BalanceQuestion {
    /// Always set. It keeps these games from being pooled with others.
    balance: bool,
    /// How the opening moves are drawn; none where they were only kept calm.
    openings: Option<String>,
}

impl Default for BalanceQuestion {
    fn default() -> BalanceQuestion {
        BalanceQuestion { balance: true, openings: Some("near best".into()) }
    }
}

impl Inquiry for BalanceQuestion {
    fn arrays(&self, experiment: &Experiment) -> Result<Arrays, Error> {
        if experiment.has_ladder {
            return Err(Error::Input("balance is played at one budget, so give --nodes a number".into()));
        }
        if experiment.phase != Phase::Opening || experiment.pawns.is_some() {
            return Err(Error::Input("balance plays the start as it stands; give another start as a FEN".into()));
        }
        let rules = &experiment.rules;
        let start = if rules.is_shuffled() { experiment.setting.clone() } else { Some(experiment.base()) };
        Ok(Arrays::new(rules, start, Phase::Opening).with_openings(Openings::NearBest { nodes: experiment.nodes }))
    }

    /// A sharp start is not screened but played, and the findings name what it wins.
    fn remark(&self, _: &Arrays) -> Option<String> {
        None
    }

    fn model(&self, mut model: Model) -> Model {
        model.parameters.push(Term::HeadToHead);
        model.plays_the_start = true;
        model
    }

    fn brief(&self, _: &Experiment, model: &Model, _: &Arrays) -> Result<Brief, Error> {
        Ok(Brief {
            wanted: Vec::new(),
            aim: Aim::Quantities(every_value(&model.parameters)),
            head_to_head: Some(Assignment { imbalance: Imbalance::default(), purpose: Purpose::Balance }),
            shallow_games: ShallowGames::HeadToHead,
            // The values only settle the engine.
            foresees_pairs: false,
            plays_out: true,
        })
    }

    fn margin(&self, Standing { games, counted, strategy }: &Standing<'_>) -> Option<f64> {
        let outcomes = games.counted_outcomes(counted, Rung::Top);
        let of_beliefs = sway::of_beliefs(&games.model, &counted.fit, strategy.scale().unit, &outcomes);
        Profile::of(&outcomes, of_beliefs).score_margin()
    }

    fn obstacle(&self, standing: &Standing<'_>, _: f64) -> Option<String> {
        let (distinct, played) = standing.games.outcomes.variety();
        (MANY_REPEATS * distinct < played)
            .then(|| format!("only {distinct} differ, as the start has few good openings. Take a calmer one"))
    }

    fn report(&self, evidence: &Evidence, unit: Option<Unit>) -> Result<Report, Error> {
        Ok(Report { data: json!({ "balance": Balance::new(evidence, unit)? }), tables: Vec::new() })
    }
}

/// What one side gains by force from the start.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ForcedWin {
    /// `white` or `black`.
    pub side: String,
    /// `game` or `material`.
    pub wins: &'static str,
    /// The moves, such as `1. Nc7+ Kd8 2. Nxa8`.
    pub line: String,
    /// All of that in a sentence, which is also the first of the warnings.
    #[serde(skip)]
    pub sentence: String,
}

impl ForcedWin {
    fn find(evidence: &Evidence) -> Option<ForcedWin> {
        let conditions = &evidence.settings.conditions;
        let has_many_starts = conditions.book.is_some() || evidence.rules().is_shuffled() && conditions.fen.is_none();
        let tactic = if has_many_starts { None } else { Tactic::find(&evidence.games.model.base) }?;
        Some(ForcedWin {
            side: tactic.winner.to_string().to_lowercase(),
            wins: if tactic.wins_game { "game" } else { "material" },
            sentence: format!("{tactic}."),
            line: tactic.line,
        })
    }
}

/// Men that the stronger army could go without.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Handicap {
    /// `white` or `black`: the colour that the start gives to that army.
    pub side: String,
    /// The men, such as `N+P`.
    pub without: String,
    /// The gap that would be left, in the unit.
    pub army_gap: Estimate,
}

/// The result of playing a start as it stands. Its JSON form is the output of `pawnbroker balance --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// The game's name.
    pub game: String,
    /// The start.
    pub fen: String,
    /// The search budget for each move.
    pub nodes: u64,
    /// What played, as in [`Values`](crate::Values).
    pub player: String,
    /// The run's seed.
    pub seed: u64,
    /// The scale of the gap, such as `Q=10`.
    pub unit: String,
    /// Every game played.
    pub games: u64,
    /// The games that the estimates rest on: from the start itself, at the full budget, and no two alike.
    pub counted_games: u64,
    /// The games at a smaller budget, which only show the drift with depth.
    pub shallow_games: u64,
    /// The counted games by how they ended.
    pub terminations: BTreeMap<String, u64>,
    /// The games that say nothing, by cause.
    pub excluded: BTreeMap<String, u64>,
    /// What a reader must know before quoting the result, in sentences.
    pub warnings: Vec<String>,
    /// What a side wins by force from the start, if a search finds anything.
    pub forced_win: Option<ForcedWin>,
    /// How the start plays.
    #[serde(flatten)]
    pub profile: Profile,
    /// What one doubling of the budget has added to each measure.
    pub per_doubling: Profile,
    /// Each measure's range at 16 times the budget, whether its drift stops or goes on.
    pub deeper_play: Profile,
    /// The lead of the army that the start gives to White, in the unit, where the armies differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub army_gap: Option<Estimate>,
    /// The handicaps that would leave no clear gap, from the smallest; none if there is no clear gap now.
    pub handicaps: Vec<Handicap>,
}

/// Of each size, the handicap for `side` that most surely closes the gap. The gap is that of the games
/// with imbalances, which are near to even as a handicap's would be; a lopsided score understates it.
fn handicaps(evidence: &Evidence, fit: &Fit, side: Color, scale: Scale) -> Vec<Handicap> {
    let (rules, model) = (evidence.rules(), &evidence.games.model);
    let men = rules.kinds().filter(|&kind| rules.is_tradable(kind));
    let stock: Vec<_> = men.map(|kind| (kind, model.base.count(kind.of(side)))).collect();
    let handicap = |men: Vec<Kind>| {
        let mut start = model.base.to_setup();
        for &kind in &men {
            let (square, _) = start.pieces().find(|&(_, piece)| piece == kind.of(side))?;
            start.set_piece(rules, square, None);
        }
        // The surplus is counted afresh, since a pair may go with a piece.
        let start = Position::from_setup(rules, &start).ok()?;
        let left = model.row_of_start(&start, &Imbalance::of(&start), &model.values_in(fit))?.contrast();
        let without: Imbalance = men.into_iter().map(|kind| (Asset::Piece(kind), 1)).collect();
        Some(Handicap {
            side: side.to_string().to_lowercase(),
            without: without.describe(rules).replace(" v -", ""),
            army_gap: fit.in_units(&left, scale).filter(|left| left.covers(0.0))?,
        })
    };
    let worst_case = |handicap: &Handicap| handicap.army_gap.high.max(-handicap.army_gap.low);
    let surest = |size| {
        let handicaps = armies(&stock, size).into_iter().filter_map(handicap);
        handicaps.min_by(|a, b| worst_case(a).total_cmp(&worst_case(b)))
    };
    (1..=LARGEST_HANDICAP).filter_map(surest).collect()
}

impl Balance {
    /// Judges the evidence of a [`BalanceQuestion`].
    pub fn new(evidence: &Evidence, unit: Option<Unit>) -> Result<Balance, Error> {
        let (games, model) = (&evidence.games, &evidence.games.model);
        let gap = model.parameters.place(Term::HeadToHead).filter(|_| model.plays_the_start);
        let gap = gap.ok_or_else(|| Error::Input("the run did not play its start as it stands".into()))?;
        let ((unit, scale), counted) = (evidence.scale(unit)?, games.counted());
        let [full, shallow] = [Rung::Top, Rung::Bottom].map(|rung| games.counted_outcomes(&counted, rung));
        let of_beliefs = sway::of_beliefs(model, &counted.fit, scale.unit, &full);
        let profile = Profile::of(&full, of_beliefs);
        let shows_drift = shallow.len() >= FEWEST_SHALLOW_GAMES;
        let shallow_profile = Profile::of(if shows_drift { &shallow } else { &[] }, of_beliefs);
        let doublings = evidence.settings.shallow_doublings.unwrap_or(1.0);
        let mut terminations = BTreeMap::new();
        full.iter().for_each(|game| *terminations.entry(game.termination.clone()).or_default() += 1);

        let ((distinct, played), mut excluded) = (games.outcomes.variety(), games.excluded());
        if distinct < played {
            excluded.insert("repeated".into(), played - distinct);
        }
        let forced_win = ForcedWin::find(evidence);
        let mut warnings: Vec<String> = forced_win.iter().map(|win| win.sentence.clone()).collect();
        warnings.extend(warnings::about(evidence, &counted));
        if MANY_REPEATS * (played - distinct) > played {
            warnings.push(format!(
                "Only {distinct} of {played} games differ, since this start has few good openings. \
                 Each counts once. Start from a calmer position."
            ));
        }
        let army_gap = of_beliefs.and_then(|of_beliefs| {
            let mut fit = counted.fit.clone();
            let score = sigmoid(fit.coefficients[gap]);
            let score_per_logit = score * (1.0 - score);
            fit.covariance[(gap, gap)] += of_beliefs / (score_per_logit * score_per_logit);
            fit.in_units(&vec![(gap, 1.0)], scale)
        });
        let clear_gap = army_gap.filter(|gap| !gap.covers(0.0));
        let stronger = clear_gap.map(|gap| if gap.value > 0.0 { Color::White } else { Color::Black });
        Ok(Balance {
            game: evidence.rules().name().into(),
            fen: model.base.fen(),
            nodes: evidence.settings.nodes,
            player: evidence.player().into(),
            seed: evidence.seeds[0],
            unit: unit.describe(evidence.rules()),
            games: games.gallery.tally.games,
            counted_games: full.len() as u64,
            shallow_games: shallow.len() as u64,
            terminations,
            excluded,
            warnings,
            forced_win,
            per_doubling: profile.join(&shallow_profile, |now, before| now.minus(before).map(|gain| gain / doublings)),
            deeper_play: profile
                .join(&shallow_profile, |now, before| deeper_range(now, before, doublings))
                .within_bounds(),
            profile,
            army_gap,
            handicaps: stronger.map(|side| handicaps(evidence, &counted.fit, side, scale)).unwrap_or_default(),
        })
    }
}
