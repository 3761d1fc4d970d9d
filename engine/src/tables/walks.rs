//! The movements of cannons, nightriders, lame leapers and the like, compiled for every square.

use super::geometry::delta;
use super::rays::Rays;
use crate::bits::Bits;
use crate::color::Color;
use crate::definition::betza::{Gait, Movement, lame_path};
use crate::square::{Offset, Shape, Square};

/// One direction of a [`Walk`].
pub(crate) struct Stride {
    pub offset: Offset,
    pub next: Vec<Option<Square>>,
    /// The squares that a lame leap needs empty, as differences from its origin.
    pub lame_path: Vec<i32>,
}

/// A route of a bent walk from one origin, as far as the board goes.
#[derive(Clone)]
pub(crate) struct Path {
    pub squares: Vec<Square>,
    /// How many of them come before the first that the move may end on.
    pub lead: usize,
}

/// A movement that is neither a plain leap nor a plain slide along lines.
pub(crate) struct Walk<B> {
    pub movement: Movement,
    pub strides: Vec<Stride>,
    /// By origin, if it is bent.
    pub paths: Vec<Vec<Path>>,
    /// By origin, if it is a rider or a hopper that lands anywhere beyond its screen.
    pub rays: Vec<Vec<Rays<B>>>,
    /// By origin, if it has two legs: where one leg ends.
    pub legs: Vec<B>,
    /// By origin: every square that it could end on.
    pub span: Vec<B>,
    /// Whether it follows rook or bishop lines, where a hopper needs no walking.
    pub on_lines: bool,
    pub diagonal: bool,
}

impl Stride {
    pub(super) fn new(shape: &Shape, offset: Offset, gait: Gait) -> Stride {
        let path: Vec<Offset> = lame_path(offset).filter(|_| gait == Gait::Lame).collect();
        let mut next = vec![None; shape.frame()];
        for from in shape.squares().filter(|&from| path.iter().all(|&step| shape.step(from, step).is_some())) {
            next[from.index()] = shape.step(from, offset);
        }
        Stride { offset, next, lame_path: path.into_iter().map(|step| delta(shape, step)).collect() }
    }

    pub fn landings(&self, from: Square, range: usize) -> impl Iterator<Item = Square> + '_ {
        std::iter::successors(self.next[from.index()], |square| self.next[square.index()]).take(range)
    }
}

impl<B: Bits> Walk<B> {
    pub(super) fn new(shape: &Shape, movement: &Movement, color: Color) -> Walk<B> {
        let strides: Vec<_> =
            movement.offsets.iter().map(|&offset| Stride::new(shape, offset, movement.gait)).collect();
        let one_leg = |from| B::collect(strides.iter().flat_map(|stride| stride.landings(from, movement.range)));
        let (mut span, mut paths) = (vec![B::EMPTY; shape.frame()], Vec::new());
        if movement.gait == Gait::Bent {
            paths.resize(shape.frame(), Vec::new());
            shape.squares().for_each(|from| paths[from.index()] = paths_from(shape, movement, from));
        }
        let destinations = B::collect(shape.squares().filter(|&to| movement.ends_on(color, to)));
        for from in shape.squares().filter(|&from| movement.starts_on(color, from)) {
            let reached = match movement.gait {
                Gait::TwoLeg => one_leg(from).squares().fold(B::EMPTY, |all, halt| all | one_leg(halt)),
                Gait::Bent => {
                    B::collect(paths[from.index()].iter().flat_map(|path| &path.squares[path.lead..]).copied())
                }
                _ => one_leg(from),
            };
            span[from.index()] = reached & destinations & !B::only(from);
        }
        Walk {
            on_lines: movement.gait != Gait::Bent
                && movement.offsets.iter().all(|(dx, dy)| dx.abs() <= 1 && dy.abs() <= 1),
            diagonal: movement.offsets.iter().all(|(dx, dy)| dx * dy != 0),
            movement: movement.clone(),
            strides,
            paths,
            rays: Vec::new(),
            legs: Vec::new(),
            span,
        }
    }

    /// Adds the sets that spare it from being followed step by step, if its gait has any.
    pub(super) fn with_sets(self, shape: &Shape) -> Walk<B> {
        let origins = (0..shape.frame()).map(|index| Square(index as u16));
        let ray = |stride: &Stride, from| B::collect(stride.landings(from, self.movement.range));
        match self.movement.gait {
            Gait::Plain | Gait::Hop if self.movement.range > 1 => {
                let (rising, falling): (Vec<_>, Vec<_>) =
                    self.strides.iter().partition(|stride| delta(shape, stride.offset) > 0);
                let rays = |strides: &[&Stride], from| strides.iter().map(|it| ray(it, from)).collect::<Vec<B>>();
                let rays = origins.map(|from| Rays::grouped(&rays(&rising, from), &rays(&falling, from))).collect();
                Walk { rays, ..self }
            }
            Gait::TwoLeg => {
                let leg = |from| self.strides.iter().fold(B::EMPTY, |all, stride| all | ray(stride, from));
                Walk { legs: origins.map(leg).collect(), ..self }
            }
            _ => self,
        }
    }

    pub(super) fn watched(&self, from: Square) -> B {
        if self.movement.gait == Gait::Bent {
            return B::collect(self.paths[from.index()].iter().flat_map(|path| &path.squares).copied());
        }
        let mut watched = B::EMPTY;
        for stride in &self.strides {
            let mut origin = from;
            for landing in stride.landings(from, self.movement.range) {
                watched |= B::collect(stride.lame_path.iter().map(|&delta| origin.plus(delta)).chain([landing]));
                origin = landing;
            }
        }
        watched
    }
}

fn paths_from(shape: &Shape, movement: &Movement, from: Square) -> Vec<Path> {
    let paths = movement.routes.iter().map(|route| {
        let squares = route.leaps.iter().scan(from, |square, &leap| {
            *square = shape.step(*square, leap)?;
            Some(*square)
        });
        Path { squares: squares.collect(), lead: route.lead }
    });
    paths.filter(|path| path.squares.len() > path.lead).collect()
}
