//! Lines, rays and neighbourhoods of a board, whatever stands on it.

use crate::bits::Bits;
use crate::rules::betza::{passed_over, symmetries};
use crate::square::{BySquare, Offset};
use crate::{ByColor, Shape, Square};

/// Opposite directions stand side by side, the one toward lower square numbers first.
const DIRECTIONS: [Offset; 8] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)];

/// No atom leaps farther than this along a file or rank.
const LONGEST_LEAP: i32 = 3;

#[derive(Clone, Default)]
pub(crate) struct Surroundings<B> {
    pub rook_lines: B,
    pub bishop_lines: B,
    pub knight_leaps: B,
    pub king_steps: B,
    /// By the attacker's colour: where a standard pawn attacks this square from.
    pub pawn_attackers: ByColor<B>,
}

#[derive(Clone, Default)]
pub(crate) struct Files<B> {
    /// This file and its neighbours, on the ranks in front of the square.
    pub ahead: ByColor<B>,
    /// The neighbouring files.
    pub beside: B,
}

pub(crate) struct Geometry<B> {
    pub board: B,
    pub dark: B,
    pub last_file: B,
    pub around: Box<BySquare<Surroundings<B>>>,
    pub files: Box<BySquare<Files<B>>>,
    /// Every square from which a leap could pass over this one, and the square itself.
    pub within_a_leap: Box<BySquare<B>>,
    rays: Box<BySquare<[B; 8]>>,
    directions: Vec<u8>,
    coordinates: Box<BySquare<(u8, u8)>>,
    passed_over: Vec<Vec<i32>>,
    frame: usize,
}

impl<B: Bits> Geometry<B> {
    pub fn new(shape: &Shape) -> Geometry<B> {
        let frame = shape.frame();
        let rays = BySquare::build(shape, |square| DIRECTIONS.map(|offset| B::collect(shape.ray(square, offset))));
        let mut directions = vec![0; frame * frame];
        for from in shape.squares() {
            for (direction, ray) in rays[from].into_iter().enumerate() {
                ray.squares().for_each(|to| directions[from.index() * frame + to.index()] = direction as u8);
            }
        }
        let leaps =
            |from, offsets: &[Offset]| B::collect(offsets.iter().filter_map(|&offset| shape.step(from, offset)));
        let lines = |rays: &[B]| rays.iter().fold(B::EMPTY, |all, &ray| all | ray);
        let span = -LONGEST_LEAP..=LONGEST_LEAP;
        let all_leaps: Vec<Offset> = span.clone().flat_map(|dx| span.clone().map(move |dy| (dx, dy))).collect();
        let knight = symmetries((1, 2));
        Geometry {
            board: B::collect(shape.squares()),
            dark: B::collect(shape.squares().filter(|&square| shape.is_dark(square))),
            last_file: B::collect(shape.squares().filter(|&square| shape.file(square) + 1 == shape.files())),
            around: BySquare::build(shape, |square| Surroundings {
                rook_lines: lines(&rays[square][..4]),
                bishop_lines: lines(&rays[square][4..]),
                knight_leaps: leaps(square, &knight),
                king_steps: leaps(square, &DIRECTIONS),
                pawn_attackers: ByColor::from_fn(|color| leaps(square, &[(-1, -color.sign()), (1, -color.sign())])),
            }),
            files: BySquare::build(shape, |square| {
                let matching = |test: &dyn Fn(Offset) -> bool| {
                    B::collect(shape.squares().filter(|&to| test(shape.offset(square, to))))
                };
                Files {
                    ahead: ByColor::from_fn(|color| matching(&|(dx, dy)| dx.abs() <= 1 && dy * color.sign() > 0)),
                    beside: matching(&|(dx, _)| dx.abs() == 1),
                }
            }),
            within_a_leap: BySquare::build(shape, |square| leaps(square, &all_leaps)),
            coordinates: BySquare::build(shape, |square| (shape.file(square) as u8, shape.rank(square) as u8)),
            passed_over: all_leaps
                .iter()
                .map(|&leap| passed_over(leap).map(|step| delta(shape, step)).collect())
                .collect(),
            rays,
            directions,
            frame,
        }
    }

    #[inline(always)]
    pub fn rook_attacks(&self, square: Square, blockers: B) -> B {
        let rays = &self.rays[square];
        B::slide(rays[0], rays[1], blockers) | B::slide(rays[2], rays[3], blockers)
    }

    #[inline(always)]
    pub fn bishop_attacks(&self, square: Square, blockers: B) -> B {
        let rays = &self.rays[square];
        B::slide(rays[4], rays[5], blockers) | B::slide(rays[6], rays[7], blockers)
    }

    #[inline(always)]
    fn direction(&self, from: Square, to: Square) -> usize {
        usize::from(self.directions[from.index() * self.frame + to.index()]) % 8
    }

    /// The ray from `from` that holds `through`; the two must share a line.
    #[inline(always)]
    pub fn ray_through(&self, from: Square, through: Square) -> B {
        self.rays[from][self.direction(from, through)]
    }

    /// The squares strictly between two squares that share a line.
    #[inline(always)]
    pub fn between(&self, from: Square, to: Square) -> B {
        let direction = self.direction(from, to);
        self.rays[from][direction] & self.rays[to][direction ^ 1]
    }

    /// The number of king steps between two squares, ignoring missing ones.
    #[inline(always)]
    pub fn distance(&self, a: Square, b: Square) -> usize {
        let (a, b) = (self.coordinates[a], self.coordinates[b]);
        usize::from(a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)))
    }

    #[inline(always)]
    pub fn offset(&self, from: Square, to: Square) -> Offset {
        let (from, to) = (self.coordinates[from], self.coordinates[to]);
        (i32::from(to.0) - i32::from(from.0), i32::from(to.1) - i32::from(from.1))
    }

    /// The squares that one leap passes over, as differences from `from`.
    #[inline(always)]
    pub fn passed_over(&self, from: Square, to: Square) -> &[i32] {
        let (dx, dy) = self.offset(from, to);
        &self.passed_over[((dx + LONGEST_LEAP) * (2 * LONGEST_LEAP + 1) + dy + LONGEST_LEAP) as usize]
    }
}

/// The difference in square numbers that an offset makes.
pub(super) fn delta(shape: &Shape, (dx, dy): Offset) -> i32 {
    dy * shape.files() as i32 + dx
}
