//! The one regression routine: Newton's method for a logistic curve, under a normal prior.
//!
//! Fits steer later games, so they must be identical on every machine: the exponential comes from
//! `libm`, and nalgebra is built without its processor-specific kernels.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

/// The logistic curve.
pub fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

/// A normal prior on the coefficients.
#[derive(Clone)]
pub struct Prior {
    /// The likeliest coefficients.
    pub mean: DVector<f64>,
    /// The inverse of their covariance.
    pub precision: DMatrix<f64>,
}

impl Prior {
    /// One that is centred on zero.
    pub(crate) fn centred(precision: DMatrix<f64>) -> Prior {
        Prior { mean: DVector::zeros(precision.nrows()), precision }
    }

    /// A spread of ten in log-odds. It moves no measured coefficient, and gives an unmeasured one a huge interval.
    pub const VAGUE_PRECISION: f64 = 0.01;

    /// A prior that says next to nothing.
    pub fn vague(size: usize) -> Prior {
        Prior { mean: DVector::zeros(size), precision: DMatrix::identity(size, size) * Prior::VAGUE_PRECISION }
    }
}

/// The normal equations of one step.
pub struct Normal {
    gradient: DVector<f64>,
    /// Only its lower triangle is kept up.
    information: DMatrix<f64>,
}

impl Normal {
    /// The prior alone, at these coefficients.
    pub fn at(prior: &Prior, coefficients: &DVector<f64>) -> Normal {
        Normal { gradient: &prior.precision * (&prior.mean - coefficients), information: prior.precision.clone() }
    }

    /// With no prior, for [`Normal::absorb`].
    pub fn empty(size: usize) -> Normal {
        Normal { gradient: DVector::zeros(size), information: DMatrix::zeros(size, size) }
    }

    /// Adds the equations of other coefficients, each of which is one of these `sums` of ours: places with multiples.
    pub fn absorb(&mut self, mut other: Normal, sums: &[Vec<(usize, f64)>]) {
        other.information.fill_upper_triangle_with_lower_triangle();
        let mut mixed = DMatrix::zeros(sums.len(), self.gradient.len());
        for (theirs, sum) in sums.iter().enumerate() {
            for &(ours, times) in sum {
                self.gradient[ours] += times * other.gradient[theirs];
                mixed.column_mut(ours).axpy(times, &other.information.column(theirs), 1.0);
            }
        }
        let mixed = mixed.transpose();
        for (theirs, sum) in sums.iter().enumerate() {
            for &(ours, times) in sum {
                self.information.column_mut(ours).axpy(times, &mixed.column(theirs), 1.0);
            }
        }
    }

    /// Adds `games` games with these predictors, in rising order, an expected score, and `points` scored in all.
    pub fn add(
        &mut self,
        mut predictors: impl Iterator<Item = (usize, f64)> + Clone,
        expected: f64,
        games: f64,
        points: f64,
    ) {
        let (size, weight) = (self.gradient.len(), games * expected * (1.0 - expected));
        while let Some((a, x)) = predictors.next() {
            self.gradient[a] += x * (points - games * expected);
            let column = &mut self.information.as_mut_slice()[a * size..][..size];
            column[a] += weight * x * x;
            predictors.clone().for_each(|(b, y)| column[b] += weight * x * y);
        }
    }

    /// What the prior and the games together say of one coefficient, were the others known.
    pub fn information_on(&self, index: usize) -> f64 {
        self.information[(index, index)]
    }

    /// The gradient and the information.
    pub(crate) fn into_parts(mut self) -> (DVector<f64>, DMatrix<f64>) {
        self.information.fill_upper_triangle_with_lower_triangle();
        (self.gradient, self.information)
    }

    fn factors(&self) -> Cholesky<f64, Dyn> {
        self.information.clone().cholesky().expect("the prior keeps the information positive definite")
    }

    /// The covariance of the coefficients.
    pub fn inverse(&self) -> DMatrix<f64> {
        self.factors().inverse()
    }
}

/// When Newton's method stops.
pub struct Newton {
    /// It takes no more steps than this.
    pub most_steps: usize,
    /// A step that moves no coefficient further than this is the last.
    pub tolerance: f64,
    /// Long steps overshoot, so they are cut to this.
    pub longest_step: f64,
}

impl Newton {
    /// The most probable coefficients, with the equations of the last step.
    /// Before each step, `observe` adds all the data as the coefficients then predict it.
    pub fn solve<E>(
        &self,
        prior: &Prior,
        mut observe: impl FnMut(&DVector<f64>, &mut Normal) -> Result<(), E>,
    ) -> Result<(DVector<f64>, Normal), E> {
        let (mut coefficients, mut steps) = (prior.mean.clone(), 0);
        loop {
            let mut normal = Normal::at(prior, &coefficients);
            observe(&coefficients, &mut normal)?;
            let step = normal.factors().solve(&normal.gradient);
            let length = step.amax();
            coefficients += step / (length / self.longest_step).max(1.0);
            steps += 1;
            if length < self.tolerance || steps == self.most_steps {
                return Ok((coefficients, normal));
            }
        }
    }
}
