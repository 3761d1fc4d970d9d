//! Property tests that look inside the engine.

mod naive;
mod properties;
mod random_rules;
