//! What the model's coefficients stand for.

use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Asset, Error, Imbalance};

use super::Row;

/// The coefficient that every game has, from White's side.
pub(crate) const FIRST_MOVE: usize = 0;

/// A weighted sum of coefficients.
pub(crate) type Contrast = Vec<(usize, f64)>;

/// The first move, then one coefficient for each asset, then one for a trade played head to head.
#[derive(Clone, Debug)]
pub(crate) struct Parameters {
    pub assets: Vec<Asset>,
    pub has_trade: bool,
}

impl Parameters {
    pub fn len(&self) -> usize {
        1 + self.assets.len() + usize::from(self.has_trade)
    }

    pub fn trade(&self) -> usize {
        1 + self.assets.len()
    }

    pub fn index(&self, asset: Asset) -> Option<usize> {
        self.assets.iter().position(|&known| known == asset).map(|place| place + 1)
    }

    pub fn indexed(&self) -> impl Iterator<Item = (usize, Asset)> + Clone + '_ {
        (1..).zip(self.assets.iter().copied())
    }

    /// None if the imbalance has an asset that is not measured.
    pub fn row(&self, imbalance: &Imbalance) -> Option<Row> {
        let mut row: Vec<_> =
            imbalance.terms().map(|(asset, count)| Some((self.index(asset)?, count))).collect::<Option<_>>()?;
        row.sort_unstable();
        Some(Row(row))
    }

    pub fn imbalance(&self, row: &Row) -> Imbalance {
        row.0.iter().filter_map(|&(index, count)| Some((*self.assets.get(index - 1)?, count))).collect()
    }

    pub fn contrast(&self, rules: &Rules, imbalance: &Imbalance) -> Result<Contrast, Error> {
        let unmeasured =
            || Error::Input(format!("{} holds something that this run does not measure", imbalance.describe(rules)));
        Ok(self.row(imbalance).ok_or_else(unmeasured)?.contrast())
    }
}
