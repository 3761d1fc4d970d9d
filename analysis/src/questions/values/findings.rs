//! Piece values, with everything that a reader needs to judge them.

use std::collections::BTreeMap;

use pawnbroker_engine::{Color, Kind, Published};
use pawnbroker_selfplay::{Asset, EngineSettings, Error};
use serde::Serialize;

use super::views;
use crate::evidence::Evidence;
use crate::evidence::model::beliefs_in;
use crate::evidence::rounds::{Counted, Played, by_rung};
use crate::evidence::schedule::Rung;
use crate::evidence::settings::Method;
use crate::findings::{EvenTrade, GameCounts, even_trades, warnings};
use crate::fit::{CompanyTerm, Contrast, Estimate, Estimates, FIRST_MOVE, Fit, LackOfFit, Scale, Term, below, sigmoid};
use crate::unit::Unit;

/// The values as they stood after one round.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RoundValues {
    /// The games played up to then.
    pub games: u64,
    /// Whether it was a settling round. The first counted round starts afresh.
    pub settling: bool,
    /// The values.
    pub values: Estimates,
}

/// The values at one budget.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RungValues {
    /// The search budget for each move.
    pub nodes: u64,
    /// The games played at it, counted or not.
    pub games: u64,
    /// The mean depth that their searches reached, if the games record it.
    pub depth: Option<f64>,
    /// The values there. On a ladder they come from the fit of all the rungs.
    pub values: Estimates,
}

/// How the errors of the values go together. With it, any sum or difference of them gets an interval.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Covariance {
    /// What each row and column stands for, such as `N`, `N@` or `pair`; nothing while there are no values.
    pub terms: Vec<String>,
    /// The covariances, in the unit squared.
    pub matrix: Vec<Vec<f64>>,
}

/// The result of a measurement. Its JSON form is the output of `pawnbroker values --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Values {
    /// The game's name.
    pub game: String,
    /// The search budget for each move that the values are for.
    pub nodes: u64,
    /// The outside engine that played, if any, as its run records it.
    pub engine: Option<EngineSettings>,
    /// What played: `derived` weights, learnt `terms`, a `network`, or an `outside` engine.
    pub player: String,
    /// The version of the method that the games were played under, and are fitted by.
    pub method: u64,
    /// The lowest of the runs' seeds.
    pub seed: u64,
    /// The seeds of all the runs.
    pub seeds: Vec<u64>,
    /// The scale, such as `Q=10`.
    pub unit: String,
    /// How the games went.
    #[serde(flatten)]
    pub counts: GameCounts,
    /// The games that the estimates rest on.
    pub counted_games: u64,
    /// The games at a smaller budget, which only show the drift with depth.
    pub shallow_games: u64,
    /// The games that say nothing about material, by cause.
    pub excluded: BTreeMap<String, u64>,
    /// What a reader must know before quoting the values, in sentences.
    pub warnings: Vec<String>,
    /// Whether the counted games all came after the engine's beliefs had settled.
    pub settled: bool,
    /// The letters of the pieces, from the least valuable.
    pub order: Vec<String>,
    /// Each piece on the board. The bishop is a lone one.
    pub values: Estimates,
    /// The values at each budget of a ladder, from the lowest; without a ladder, at the one budget.
    pub rungs: Vec<RungValues>,
    /// The pieces that the top rung of a ladder has clearly moved; none without a ladder, or with too few games on it.
    pub still_moving: Option<Vec<String>>,
    /// How a piece's worth depends on the other men: `levelling`, `copies`, `pawns` and `outnumbered`.
    pub company: Estimates,
    /// What one doubling of the budget has added to each value; none with too few games at a smaller budget.
    pub per_doubling: Estimates,
    /// Each value's range at 16 times the budget, whether its drift stops or goes on.
    pub deeper_play: Estimates,
    /// Each piece in hand, in games with drops.
    pub in_hand: Estimates,
    /// Each piece on the board, with the most numerous pawn as the unit.
    pub in_pawns: Estimates,
    /// The values from only those games where no piece was in surplus twice.
    pub single_copies: Estimates,
    /// The values from only the other games.
    pub double_copies: Estimates,
    /// The values from only those pairs whose surplus was made by removing pieces, with their company allowed for.
    pub by_removing: Estimates,
    /// The values from only those where it was made by adding them.
    pub by_adding: Estimates,
    /// Every difference between two pieces, under keys such as `C-A`.
    pub differences: Estimates,
    /// What having bishops on both colours adds.
    pub bishop_pair: Option<Estimate>,
    /// The same for each other piece that keeps to one colour.
    pub other_pairs: Estimates,
    /// The lead of the army that the start position gives to White, where the armies differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub army_gap: Option<Estimate>,
    /// What it adds to be free to promote to a stronger piece than the other side, where promotions are limited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freed_promotion: Option<Estimate>,
    /// A free move, if it was measured.
    pub tempo: Option<Estimate>,
    /// The right to castle, if it was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub castling: Option<Estimate>,
    /// What having the first move is worth to White.
    pub first_move: Option<Estimate>,
    /// White's expected score with equal armies.
    pub first_move_score: Estimate,
    /// The expected score of a side that is ahead by 1 on the unit's scale.
    pub score_per_unit: Estimate,
    /// What the engine believed in the last round, in the unit.
    pub believed: BTreeMap<String, f64>,
    /// The published values, on this scale where the table has the unit's piece.
    pub published: Option<Published>,
    /// Trades whose interval holds zero.
    pub even_trades: Vec<EvenTrade>,
    /// Whether values add up; none with too few imbalances to tell.
    pub lack_of_fit: Option<LackOfFit>,
    /// How far one imbalance typically strays from the sum of its values, in the unit. The intervals allow for it.
    pub scatter: Option<f64>,
    /// How the errors of the values go together.
    pub covariance: Covariance,
    /// The course of the run.
    pub rounds: Vec<RoundValues>,
}

/// Its terms are in order, so that a difference and its reverse round alike.
fn difference(first: usize, second: usize) -> Contrast {
    if first < second { vec![(first, 1.0), (second, -1.0)] } else { vec![(second, -1.0), (first, 1.0)] }
}

impl Evidence {
    fn pieces(&self, place: fn(Kind) -> Asset) -> Vec<(String, usize)> {
        let rules = self.rules();
        rules
            .kinds()
            .filter_map(|kind| Some((rules.symbol(kind).into(), self.parameters().index(place(kind))?)))
            .collect()
    }

    fn by_letter(&self, place: fn(Kind) -> Asset, estimate: impl Fn(&Contrast) -> Option<Estimate>) -> Estimates {
        self.pieces(place).into_iter().map(|(letter, index)| (letter, estimate(&vec![(index, 1.0)]))).collect()
    }

    fn values(&self, fit: &Fit, place: fn(Kind) -> Asset, scale: Option<Scale>) -> Estimates {
        self.by_letter(place, |piece| fit.in_units(piece, scale?))
    }

    fn covariance(&self, fit: &Fit, scale: Scale) -> Covariance {
        let assets = self.parameters().indexed();
        let row = |(a, _)| assets.clone().map(|(b, _)| fit.covariance_in_units([a, b], scale)).collect();
        Covariance {
            terms: assets.clone().map(|(_, asset)| asset.name(self.rules())).collect(),
            matrix: assets.clone().map(row).collect(),
        }
    }

    fn main_pawn(&self) -> Option<usize> {
        let (rules, start) = (self.rules(), self.rules().start());
        let place = |kind| self.parameters().index(Asset::Piece(kind));
        let pawns = rules.kinds().filter(|&kind| rules.is_pawn(kind) && place(kind).is_some());
        place(pawns.max_by_key(|kind| start.count(kind.of(Color::White)))?)
    }

    fn course(&self, counted: &Counted<'_>, scale: Scale) -> Vec<RoundValues> {
        let mut games = 0;
        let mut so_far: Vec<&Played> = Vec::new();
        let mut course = Vec::new();
        for round in 0..self.games.runs.iter().map(Vec::len).max().unwrap_or(0) {
            let settling = round < counted.settling_rounds();
            if round == counted.settling_rounds() {
                so_far.clear();
            }
            for (run, rounds) in self.games.runs.iter().enumerate() {
                let Some(played) = rounds.get(round) else { continue };
                games += 2 * played.pairs();
                if settling || counted.is_after_settling(run, round) {
                    so_far.push(played);
                }
            }
            let values = self.values(&self.games.model.fit_rungs(&by_rung(&so_far)), Asset::Piece, Some(scale));
            course.push(RoundValues { games, settling, values });
        }
        course
    }

    fn games_on(&self, rung: Rung) -> u64 {
        2 * self.games.all_rounds().map(|round| round.on(rung).pairs).sum::<u64>()
    }

    fn rungs(&self, fit: &Fit, scale: Scale) -> Vec<RungValues> {
        let parameters = self.parameters();
        let of_rung = |(rung, nodes): (Rung, u64)| {
            let depths = self.games.all_rounds().map(|round| round.on(rung).depths);
            let (hundredths, games) = depths.fold((0, 0), |sum, depths| (sum.0 + depths.0, sum.1 + depths.1));
            let scale = Scale { unit: scale.unit + rung as usize * parameters.len(), ..scale };
            RungValues {
                nodes,
                games: self.games_on(rung),
                depth: (games > 0).then(|| hundredths as f64 / (100 * games) as f64),
                values: self
                    .by_letter(Asset::Piece, |piece| fit.in_units(&below(piece, parameters, rung as usize), scale)),
            }
        };
        let budgets = self.games.model.conditions.ladder.map_or(vec![self.settings.nodes], Vec::from);
        Rung::ALL.into_iter().zip(budgets).rev().map(of_rung).collect()
    }

    fn believed(&self, unit: Unit) -> BTreeMap<String, f64> {
        let beliefs: BTreeMap<String, f64> =
            beliefs_in(&self.games.latest_beliefs.1).map(|(name, value)| (name.into(), value)).collect();
        let Some(&unit_belief) = beliefs.get(self.rules().symbol(unit.kind)) else {
            return BTreeMap::new();
        };
        beliefs.into_iter().map(|(name, value)| (name, value / unit_belief * unit.worth)).collect()
    }

    /// The published table on the unit's scale. Such tables count in pawns, whether or not they list one.
    fn published(&self, unit: Unit) -> Option<Published> {
        let (rules, mut published) = (self.rules(), self.rules().published()?.clone());
        let pawns = rules
            .kinds()
            .filter(|&kind| rules.is_pawn(kind) && self.parameters().index(Asset::Piece(kind)) == self.main_pawn());
        for pawn in pawns {
            published.values.entry(rules.letter(pawn)).or_insert(1.0);
        }
        let factor =
            unit.worth / published.values.get(&rules.symbol(unit.kind).parse().ok()?).filter(|&&value| value > 0.0)?;
        published.values.values_mut().chain(&mut published.bishop_pair).for_each(|value| *value *= factor);
        Some(published)
    }
}

impl Values {
    /// How each value changes from this measurement to an independent one.
    pub fn drift_to(&self, later: &Values) -> Estimates {
        let drift =
            |letter: &String, before: Option<Estimate>| Some(later.values.get(letter).copied()??.minus(before?));
        self.values.iter().map(|(letter, &before)| (letter.clone(), drift(letter, before))).collect()
    }

    /// Fits the evidence, in `unit` or else in the run's own.
    pub fn new(evidence: &Evidence, unit: Option<Unit>) -> Result<Values, Error> {
        let rules = evidence.rules();
        let games = &evidence.games;
        let model = &games.model;
        let parameters = evidence.parameters();
        let (unit, scale) = evidence.scale(unit)?;
        let counted = games.counted();
        let fit = &counted.fit;
        let trend = evidence.trend(&counted);
        let term = |term| fit.in_units(&vec![(parameters.place(term)?, 1.0)], scale);
        let values_by = |part: Fit| {
            let has_scale = views::can_see_unit(&part, fit, scale);
            evidence.by_letter(Asset::Piece, |piece| part.in_units(piece, scale).filter(|_| has_scale))
        };
        let [single_copies, double_copies] = views::by_copies(model, &counted).map(values_by);
        let by_making = views::by_making(model, &counted).map(|fits| fits.map(values_by));
        let [by_removing, by_adding] = by_making.unwrap_or_default();
        let values = evidence.values(fit, Asset::Piece, Some(scale));
        let per_doubling = evidence.by_letter(Asset::Piece, |piece| trend.as_ref()?.per_doubling(piece, scale));
        let still_moving = (model.has_ladder() && trend.is_some()).then(|| warnings::still_moving(&per_doubling));
        let company = CompanyTerm::ALL.into_iter().filter_map(|term| {
            let whole = vec![(parameters.place(Term::Company(term))?, f64::from(CompanyTerm::WHOLE))];
            Some((term.name().into(), fit.in_units(&whole, scale)))
        });
        let mut warnings = warnings::about(evidence, &counted);
        warnings.extend(warnings::unmeasured(evidence));
        warnings.extend(warnings::depth(&values, &per_doubling).filter(|_| !model.has_ladder()));
        let has_values = term(Term::Asset(Asset::Piece(unit.kind))).is_some();
        if !has_values {
            let advice = warnings::advice_on_unit(games, &counted, scale.unit);
            warnings.insert(0, format!("The unit has no clearly positive effect. {advice}"));
        }
        let mut pieces = evidence.pieces(Asset::Piece);
        pieces.sort_by(|a, b| fit.coefficients[a.1].total_cmp(&fit.coefficients[b.1]));
        let pairs = pieces.iter().flat_map(|a| pieces.iter().filter(move |b| a != *b).map(move |b| (a, b)));
        Ok(Values {
            game: rules.name().into(),
            nodes: evidence.settings.nodes,
            engine: evidence.settings.engine.clone(),
            player: evidence.player().into(),
            method: model.method() as u64,
            seed: evidence.seeds[0],
            seeds: evidence.seeds.clone(),
            unit: unit.describe(rules),
            counts: GameCounts::from(&games.gallery.tally),
            counted_games: 2 * counted.pairs(model),
            shallow_games: if model.has_ladder() { 0 } else { evidence.games_on(Rung::Bottom) },
            excluded: games.excluded(),
            warnings,
            settled: counted.is_settled(),
            order: pieces.iter().map(|piece| piece.0.clone()).collect(),
            values,
            rungs: evidence.rungs(fit, scale),
            still_moving,
            company: company.collect(),
            per_doubling,
            deeper_play: evidence.by_letter(Asset::Piece, |piece| trend.as_ref()?.deeper(piece, scale)),
            in_hand: evidence.values(fit, Asset::Held, Some(scale)),
            in_pawns: evidence.values(fit, Asset::Piece, evidence.main_pawn().map(|unit| Scale { unit, worth: 1.0 })),
            single_copies,
            double_copies,
            by_removing,
            by_adding,
            differences: pairs
                .map(|(a, b)| (format!("{}-{}", a.0, b.0), fit.in_units(&difference(a.1, b.1), scale)))
                .collect(),
            bishop_pair: term(Term::Asset(Asset::BishopPair)),
            other_pairs: evidence.values(fit, Asset::Pair, Some(scale)),
            army_gap: term(Term::Army),
            freed_promotion: term(Term::Promotion),
            tempo: term(Term::Asset(Asset::Tempo)),
            castling: term(Term::Asset(Asset::Castling)),
            first_move: term(Term::FirstMove),
            first_move_score: fit.logit(&vec![(FIRST_MOVE, 1.0)]).map(sigmoid),
            score_per_unit: fit.logit(&vec![(scale.unit, 1.0 / scale.worth)]).map(sigmoid),
            believed: evidence.believed(unit),
            published: evidence.published(unit),
            even_trades: even_trades::find(evidence, fit, scale),
            lack_of_fit: views::lack_of_fit(model, &counted),
            scatter: (model.method() != Method::First && has_values)
                .then(|| fit.scatter / fit.coefficients[scale.unit] * scale.worth),
            covariance: if has_values { evidence.covariance(fit, scale) } else { Covariance::default() },
            rounds: evidence.course(&counted, scale),
        })
    }
}
