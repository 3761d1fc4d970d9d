//! The second view: how well material predicts the result in ordinary games.
//!
//! Each Newton step streams the positions once, so memory does not grow with their number.

use std::collections::{BTreeMap, HashSet};

use nalgebra::{DMatrix, DVector};
use pawnbroker_engine::{Color, Hands, Kind, PieceValues, Rules, Termination};
use pawnbroker_selfplay::{Asset, CountColumn, Difference, Error, Folder, GameRecord, is_never_stopped};
use serde::Serialize;
use serde_json::json;

use crate::evidence::pooling::{check_compatible, in_order, refuse_overlap};
use crate::evidence::schedule::{Purpose, Rung, SETTLING_ROUNDS};
use crate::evidence::settings::{Conditions, Settings};
use crate::fit::{Estimates, FIRST_MOVE, Fit, Newton, Normal, Parameters, Prior, sigmoid};
use crate::unit::Unit;

const PHASES: [&str; 3] = ["opening", "middlegame", "endgame"];
const NEWTON: Newton = Newton { most_steps: 25, tolerance: 1e-4, longest_step: 1.0 };

/// The values that best predict results in one stage of the game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PhaseValues {
    /// `opening`, `middlegame` or `endgame`: the third of the pieces' starting strength that is left.
    pub phase: String,
    /// The quiet positions in this stage.
    pub positions: u64,
    /// The games that they come from.
    pub games: u64,
    /// Each piece that the sides ever differed in; `N@` is a knight in hand.
    pub values: Estimates,
}

/// A regression on quiet positions. It predicts results; unlike [`Values`](crate::Values), it does not say
/// what a piece is worth, since engines give up material where they see compensation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Regression {
    /// The game's name.
    pub game: String,
    /// The scale, such as `Q=10`.
    pub unit: String,
    /// One fit for each stage.
    pub phases: Vec<PhaseValues>,
    /// The games left out, by cause: `forfeit`, `smaller_budget`, `larger_budget`, `large_imbalance` or
    /// `could_be_stopped`.
    pub excluded: BTreeMap<&'static str, u64>,
    /// What a reader must know before quoting the result, in sentences.
    pub warnings: Vec<String>,
}

/// Why a game is no ordinary one of its run, played to its end.
fn cause_to_leave_out(
    game: &GameRecord,
    conditions: &Conditions,
    seed: u64,
    stops_games: bool,
) -> Option<&'static str> {
    // A ladder has too few games on its upper rungs.
    let (rung, of_another) = match conditions.ladder {
        Some(_) => (Rung::Bottom, "larger_budget"),
        None => (Rung::Top, "smaller_budget"),
    };
    if !game.forfeit.is_empty() {
        Some("forfeit")
    } else if conditions.rung_of(game) != Some(rung) {
        Some(of_another)
    } else if game.purpose == Purpose::Large.name() {
        Some("large_imbalance")
    } else if stops_games && game.round as usize >= SETTLING_ROUNDS && !is_never_stopped(seed, game.game_id) {
        // To leave out only the games that did stop would keep too many of the close ones.
        Some("could_be_stopped")
    } else {
        None
    }
}

/// The games to fit.
#[derive(Default)]
struct Selection<'a> {
    /// Each folder, with the numbers of the games that are left out of it.
    folders: Vec<(&'a Folder, HashSet<u64>)>,
    excluded: BTreeMap<&'static str, u64>,
    /// The games kept that an arbiter awarded, as `--adjudicate` asks.
    awarded: u64,
}

impl<'a> Selection<'a> {
    fn new(folders: &[&'a Folder]) -> Result<Selection<'a>, Error> {
        let mut selection = Selection::default();
        for folder in folders {
            // Only an experiment has these settings.
            let may_stop = folder.settings::<Settings>().is_ok_and(|settings| !settings.play_out);
            let stops_games = may_stop && folder.rules().hands() != Hands::Partner;
            let conditions: Conditions = folder.settings()?;
            let mut left_out = HashSet::new();
            folder.read_games(|game| {
                if let Some(cause) = cause_to_leave_out(&game, &conditions, folder.manifest().seed, stops_games) {
                    left_out.insert(game.game_id);
                    *selection.excluded.entry(cause).or_default() += 1;
                } else if game.termination == Termination::Adjudicated.name() {
                    selection.awarded += 1;
                }
                Ok::<_, Error>(())
            })?;
            selection.folders.push((folder, left_out));
        }
        Ok(selection)
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(games) = self.excluded.get("could_be_stopped") {
            warnings.push(format!(
                "{games} games are left out, since the run could stop them early. A run with --play-out keeps them all."
            ));
        }
        if self.excluded.contains_key("larger_budget") {
            warnings.push("Only the ladder's lowest rung is used. For another budget, play a run with --nodes.".into());
        }
        if self.awarded > 0 {
            warnings.push(format!("{} games were adjudicated, so their leads count as certain wins. Play without --adjudicate to avoid that.", self.awarded));
        }
        warnings
    }
}

/// One phase's games over one pass. A game's positions share one result, so they count as one cluster.
struct Clusters {
    spread: DMatrix<f64>,
    /// The gradient of the game being read.
    game_gradient: DVector<f64>,
    game: Option<u64>,
    games: u64,
    positions: u64,
}

impl Clusters {
    fn new(size: usize) -> Clusters {
        let (spread, game_gradient) = (Prior::vague(size).precision, DVector::zeros(size));
        Clusters { spread, game_gradient, game: None, games: 0, positions: 0 }
    }

    fn add(&mut self, game: u64, predictors: &[(usize, f64)], residual: f64) {
        if self.game != Some(game) {
            self.end_game();
            (self.game, self.games) = (Some(game), self.games + 1);
        }
        predictors.iter().for_each(|&(index, count)| self.game_gradient[index] += count * residual);
        self.positions += 1;
    }

    fn end_game(&mut self) {
        self.spread.ger(1.0, &self.game_gradient, &self.game_gradient, 1.0);
        self.game_gradient.fill(0.0);
        self.game = None;
    }
}

struct Material {
    parameters: Parameters,
    /// For each count column: its coefficient, its sign, and its weight in the phase.
    columns: Vec<Option<(usize, f64, f64)>>,
    full_strength: f64,
}

impl Material {
    fn new(rules: &Rules) -> Material {
        let (columns, derived, start) = (CountColumn::all(rules), PieceValues::derived(rules), rules.start());
        let asset = |column: &CountColumn| {
            if column.in_hand { Asset::Held(column.piece.kind()) } else { Asset::Piece(column.piece.kind()) }
        };
        let counted =
            |column: &&CountColumn| column.piece.color() == Color::White && rules.is_tradable(column.piece.kind());
        let parameters = Parameters::new(columns.iter().filter(counted).map(asset));
        let strength = |kind: Kind| if rules.is_pawn(kind) { 0.0 } else { f64::from(derived.get(kind)) };
        let describe = |column: &CountColumn| {
            Some((
                parameters.index(asset(column))?,
                f64::from(column.piece.color().sign()),
                strength(column.piece.kind()),
            ))
        };
        let at_start =
            |column: &CountColumn| if column.in_hand { start.in_hand(column.piece) } else { start.count(column.piece) };
        Material {
            full_strength: columns
                .iter()
                .map(|column| strength(column.piece.kind()) * at_start(column) as f64)
                .sum::<f64>()
                .max(1.0),
            columns: columns.iter().map(describe).collect(),
            parameters,
        }
    }

    /// Reads the positions once. Each phase has coefficients of its own, one set after another.
    fn pass(
        &self,
        selection: &Selection<'_>,
        coefficients: &DVector<f64>,
        normal: &mut Normal,
    ) -> Result<[Clusters; 3], Error> {
        let mut phases = PHASES.map(|_| Clusters::new(self.parameters.len()));
        let (mut surplus, mut predictors) = (vec![0.0; self.parameters.len()], Vec::new());
        for (folder, left_out) in &selection.folders {
            folder.read_material(&mut |row| {
                if left_out.contains(&row.game_id) {
                    return;
                }
                let mut strength = 0.0;
                surplus.fill(0.0);
                surplus[FIRST_MOVE] = 1.0;
                for (&(index, sign, weight), &count) in
                    self.columns.iter().zip(row.counts).filter_map(|(column, count)| Some((column.as_ref()?, count)))
                {
                    surplus[index] += sign * f64::from(count);
                    strength += weight * f64::from(count);
                }
                predictors.clear();
                predictors.extend(surplus.iter().copied().enumerate().filter(|term| term.1 != 0.0));
                let phase = ((3.0 * (1.0 - strength / self.full_strength)) as usize).min(2);
                let in_phase = predictors.iter().map(|&(index, count)| (phase * surplus.len() + index, count));
                let expected = sigmoid(in_phase.clone().map(|(index, count)| coefficients[index] * count).sum());
                let score = f64::from(row.result + 1) / 2.0;
                normal.add(in_phase, expected, 1.0, score);
                phases[phase].add(row.game_id, &predictors, score - expected);
            })?;
            phases.iter_mut().for_each(Clusters::end_game);
        }
        Ok(phases)
    }
}

impl Regression {
    /// Fits the quiet positions of runs of one game and budget, from the games that were played out at that
    /// budget, in `unit` or else in the game's own.
    pub fn new(folders: &[Folder], unit: Option<Unit>) -> Result<Regression, Error> {
        let ordered = in_order(folders)?;
        let first = ordered[0];
        let ladder = |folder: &Folder| Ok::<_, Error>(json!({ "ladder": folder.settings::<Conditions>()?.ladder }));
        for folder in folders {
            check_compatible(first, folder, Difference::between(&ladder(first)?, &ladder(folder)?))?;
        }
        refuse_overlap(folders)?;
        let selection = Selection::new(&ordered)?;
        let rules = first.rules();
        let material = Material::new(rules);
        let unit = unit.map_or_else(|| Unit::usual(&first.settings::<Conditions>()?.base(rules)?), Ok)?;
        let scale = material.parameters.scale(unit).expect("every piece has a coefficient");
        let size = material.parameters.len();
        let mut phases = PHASES.map(|_| Clusters::new(size));
        let (coefficients, normal) = NEWTON.solve(&Prior::vague(PHASES.len() * size), |coefficients, normal| {
            material.pass(&selection, coefficients, normal).map(|latest| phases = latest)
        })?;
        let inverse = normal.inverse();
        let phase = |(number, clusters): (usize, Clusters)| {
            let (first, Clusters { spread, games, positions, .. }) = (number * size, clusters);
            let own_inverse = inverse.view((first, first), (size, size)).into_owned();
            let fit = Fit::clustered(coefficients.rows(first, size).into_owned(), own_inverse, spread, games);
            let is_seen = |&(index, _): &(usize, Asset)| normal.information_on(first + index) > Prior::VAGUE_PRECISION;
            let value = |(index, asset): (usize, Asset)| (asset.name(rules), fit.in_units(&vec![(index, 1.0)], scale));
            let values = material.parameters.indexed().filter(is_seen).map(value).collect();
            PhaseValues { phase: PHASES[number].into(), positions, games, values }
        };
        Ok(Regression {
            game: rules.name().into(),
            unit: unit.describe(rules),
            phases: phases.into_iter().enumerate().map(phase).collect(),
            warnings: selection.warnings(),
            excluded: selection.excluded,
        })
    }
}
