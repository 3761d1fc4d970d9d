//! The second view: how well material predicts the result in ordinary games.
//!
//! Each Newton step streams the positions once, so memory does not grow with their number.

use nalgebra::{DMatrix, DVector};
use pawnbroker_engine::{Color, Kind, PieceValues, Rules};
use pawnbroker_selfplay::{Asset, CountColumn, Error, Folder, MaterialRow};
use serde::Serialize;

use super::Estimates;
use crate::Unit;
use crate::experiment::evidence::check_compatible;
use crate::fit::{FIRST_MOVE, Fit, Normal, Parameters, Prior, sigmoid};

const PHASES: [&str; 3] = ["opening", "middlegame", "endgame"];
const MOST_PASSES: usize = 25;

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
}

/// One phase's sums over one pass.
struct Pass {
    normal: Normal,
    spread: DMatrix<f64>,
    /// The gradient of the game being read. Its positions share one result, so they count as one cluster.
    game_gradient: DVector<f64>,
    game: Option<u64>,
    games: u64,
    positions: u64,
}

impl Pass {
    fn new(coefficients: &DVector<f64>) -> Pass {
        let size = coefficients.len();
        let normal = Normal::at(&Prior::vague(size), coefficients);
        Pass {
            spread: normal.information.clone(),
            normal,
            game_gradient: DVector::zeros(size),
            game: None,
            games: 0,
            positions: 0,
        }
    }

    fn add(&mut self, row: &MaterialRow<'_>, predictors: &[(usize, f64)], coefficients: &DVector<f64>) {
        if self.game != Some(row.game_id) {
            self.end_game();
            (self.game, self.games) = (Some(row.game_id), self.games + 1);
        }
        let expected = sigmoid(predictors.iter().map(|&(index, count)| coefficients[index] * count).sum());
        let score = f64::from(row.result + 1) / 2.0;
        self.normal.add(predictors.iter().copied(), expected, 1.0, score);
        predictors.iter().for_each(|&(index, count)| self.game_gradient[index] += count * (score - expected));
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
            |column: &&CountColumn| column.piece.color() == Color::White && column.piece.kind() != rules.king();
        let parameters = Parameters { assets: columns.iter().filter(counted).map(asset).collect(), has_trade: false };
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

    fn pass(&self, folders: &[Folder], coefficients: &[DVector<f64>; 3]) -> Result<[Pass; 3], Error> {
        let mut passes = coefficients.each_ref().map(Pass::new);
        let (mut surplus, mut predictors) = (vec![0.0; self.parameters.len()], Vec::new());
        for folder in folders {
            folder.read_material(&mut |row| {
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
                passes[phase].add(row, &predictors, &coefficients[phase]);
            })?;
            passes.iter_mut().for_each(Pass::end_game);
        }
        Ok(passes)
    }
}

impl Regression {
    /// Fits the quiet positions of runs of one game and budget, in `unit` or else in the game's own.
    pub fn new(folders: &[Folder], unit: Option<Unit>) -> Result<Regression, Error> {
        let first = folders.first().ok_or_else(|| Error::Input("no run folder was given".into()))?;
        folders.iter().try_for_each(|folder| check_compatible(first, folder, &["nodes", "engine", "engines"]))?;
        refuse_overlap(folders)?;
        let rules = first.rules();
        let (material, unit) = (Material::new(rules), unit.map_or_else(|| Unit::usual(&rules.start()), Ok)?);
        let scale =
            (material.parameters.index(Asset::Piece(unit.kind)).expect("every piece has a coefficient"), unit.worth);
        let mut coefficients = [(); 3].map(|()| DVector::zeros(material.parameters.len()));
        let mut passes = material.pass(folders, &coefficients)?;
        for _ in 1..MOST_PASSES {
            if passes
                .iter()
                .zip(&mut coefficients)
                .map(|(pass, coefficients)| pass.normal.step(coefficients))
                .fold(0.0, f64::max)
                < 1e-4
            {
                break;
            }
            passes = material.pass(folders, &coefficients)?;
        }
        let vague = Prior::vague(1).precision[0];
        let phase = |((name, pass), coefficients): ((&str, Pass), DVector<f64>)| {
            let fit = Fit::clustered(coefficients, &pass.normal, pass.spread, pass.games);
            let seen =
                material.parameters.indexed().filter(|&(index, _)| pass.normal.information[(index, index)] > vague);
            let values =
                seen.map(|(index, asset)| (asset.name(rules), fit.in_units(&vec![(index, 1.0)], scale))).collect();
            PhaseValues { phase: name.into(), positions: pass.positions, games: pass.games, values }
        };
        Ok(Regression {
            game: rules.name().into(),
            unit: unit.describe(rules),
            phases: PHASES.into_iter().zip(passes).zip(coefficients).map(phase).collect(),
        })
    }
}

/// Folders with one seed may be shards of a run, or copies, whose games would count twice.
pub(crate) fn refuse_overlap(folders: &[Folder]) -> Result<(), Error> {
    let mut seen = std::collections::HashSet::new();
    let shares_seed =
        |folder: &&Folder| folders.iter().filter(|other| other.manifest().seed == folder.manifest().seed).count() > 1;
    folders.iter().filter(shares_seed).try_for_each(|folder| {
        folder.read_games(|game| match seen.insert((folder.manifest().seed, game.game_id, game.fingerprint())) {
            true => Ok(()),
            false => Err(Error::Input(format!(
                "{} repeats game {} of another folder given",
                folder.path().display(),
                game.game_id
            ))),
        })
    })
}
