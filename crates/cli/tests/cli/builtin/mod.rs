//! Berth's own agent, as a real process against a scripted model server.

mod context;
mod durability;
mod editor;
mod model;
mod streams;
mod tools;
mod wire;
mod within_berth;
