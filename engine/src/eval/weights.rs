//! The weights that an engine evaluates by: derived from the rules, or learnt.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::general::GeneralTerms;
use super::network::{Network, shipped};
use super::phased::Phased;
use super::terms::{Term, Terms};
use super::weights_file::WeightsFile;
use super::{PieceValues, derived};
use crate::definition::error::RulesError;
use crate::definition::load::read_file_within;
use crate::definition::spec::Hands;
use crate::rules::Rules;

const MOST_MEGABYTES: usize = 64;

/// Made by `pawnbroker tune`. Each file says what board and pieces it is for.
const SHIPPED: [&str; 9] = [
    include_str!("../../weights/chess.toml"),
    include_str!("../../weights/capablanca.toml"),
    include_str!("../../weights/grand.toml"),
    include_str!("../../weights/chess1010.toml"),
    include_str!("../../weights/crazyhouse.toml"),
    include_str!("../../weights/napoleonic.toml"),
    include_str!("../../weights/xiangqi.toml"),
    include_str!("../../weights/makruk.toml"),
    include_str!("../../weights/shatranj.toml"),
];

/// The weights of every term of one game's evaluation, and of its network if it has one.
///
/// Displays as a weights file.
///
/// ```
/// use pawnbroker_engine::{Rules, Weights};
///
/// let grand = Rules::load("grand")?;
/// assert!(!Weights::usual(&grand).is_derived());
/// assert!(Weights::load(&grand, "derived")?.is_derived());
/// # Ok::<(), pawnbroker_engine::RulesError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Weights {
    pub(crate) rules: Rules,
    pub(super) terms: Terms,
    pub(super) network: Option<Arc<Network>>,
}

impl Weights {
    /// First guesses, which follow from the rules alone.
    pub fn derived(rules: &Rules) -> Weights {
        Weights { rules: rules.clone(), terms: derived::terms(rules), network: None }
    }

    /// The strongest player that ships and treats all of this game's pieces alike: the general terms with a network,
    /// if one has met the game's rules and ways of moving, and otherwise the best terms.
    pub fn usual(rules: &Rules) -> Weights {
        match shipped::for_game(rules) {
            Some(network) => Weights::general(rules).with_network(Some(network)),
            None => Weights::terms(rules),
        }
    }

    /// The terms that were learnt from many games, and follow from each piece's ways of moving.
    #[doc(hidden)]
    pub fn general(rules: &Rules) -> Weights {
        GeneralTerms::shipped().weights(rules)
    }

    /// Tuned weights if some ship for this board and for all of these pieces, and otherwise the general ones.
    /// A mixture would play the tuned pieces better than the others, and so overrate them.
    #[doc(hidden)]
    pub fn terms(rules: &Rules) -> Weights {
        let mut files = SHIPPED.iter().map(|text| WeightsFile::parse(text).expect("the shipped weights parse"));
        match files.find(|file| file.is_made_for(rules)) {
            Some(file) => file.apply(rules).expect("the shipped weights are whole"),
            None => Weights::general(rules),
        }
    }

    /// Loads `usual`, `terms`, `derived`, or a weights file. Pieces that the file lacks keep their derived weights.
    pub fn load(rules: &Rules, name: &str) -> Result<Weights, RulesError> {
        match name {
            "usual" => Ok(Weights::usual(rules)),
            "terms" => Ok(Weights::terms(rules)),
            "derived" => Ok(Weights::derived(rules)),
            path => Weights::from_file(rules, Path::new(path)),
        }
    }

    #[doc(hidden)]
    pub fn from_file(rules: &Rules, path: &Path) -> Result<Weights, RulesError> {
        Weights::read(rules, &path.to_string_lossy(), &read_file_within(path, MOST_MEGABYTES)?)
    }

    /// Reads the text of a weights file.
    pub fn from_toml(rules: &Rules, text: &str) -> Result<Weights, RulesError> {
        Weights::read(rules, "weights", text)
    }

    fn read(rules: &Rules, label: &str, text: &str) -> Result<Weights, RulesError> {
        let weights = WeightsFile::parse(text).and_then(|file| file.apply(rules));
        weights.map_err(|cause| RulesError(format!("{label}{cause}")))
    }

    /// The game that the weights are for.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether nothing has been tuned.
    pub fn is_derived(&self) -> bool {
        self.network.is_none() && self.terms == derived::terms(&self.rules)
    }

    /// The kind of player that they make: `derived`, `terms` or `network`.
    pub fn player(&self) -> &'static str {
        match self.network {
            Some(_) => "network",
            None if self.is_derived() => "derived",
            None => "terms",
        }
    }

    #[doc(hidden)]
    pub fn network(&self) -> Option<&Network> {
        self.network.as_deref()
    }

    /// The same terms with another network, which must be for this size of board.
    #[doc(hidden)]
    #[must_use]
    pub fn with_network(&self, network: Option<Network>) -> Weights {
        Weights { network: network.map(Arc::new), ..self.clone() }
    }

    /// These weights, with the worth of the move that `other` gives it.
    #[doc(hidden)]
    #[must_use]
    pub fn with_tempo_of(mut self, other: &Weights) -> Weights {
        self.terms[Term::Tempo.general()] = other.terms[Term::Tempo.general()];
        self
    }

    /// These weights with other piece values.
    #[doc(hidden)]
    #[must_use]
    pub fn with_values(mut self, values: &PieceValues) -> Weights {
        for kind in self.rules.definition.men() {
            self.terms[Term::Value.of(kind)] = Phased::new(values.get(kind), 0);
            if self.rules.hands() != Hands::None {
                self.terms[Term::InHand.of(kind)] = Phased::new(values.in_hand(kind), 0);
            }
        }
        self
    }

    /// The piece values among the weights.
    pub fn values(&self) -> PieceValues {
        let mut values = PieceValues { on_board: Default::default(), in_hand: Default::default() };
        for kind in self.rules.definition.men() {
            values.set(kind, self.terms[Term::Value.of(kind)].middle());
            values.set_in_hand(kind, self.terms[Term::InHand.of(kind)].middle());
        }
        values
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({}, {})", self.rules.name(), self.player())
    }
}
