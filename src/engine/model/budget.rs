//! What one review may allocate, so that a small object cannot inflate the process.

use std::cell::Cell;

use super::limits::REVIEW_BYTES;

/// Everything that makes findings, copies or values during a review draws on this first.
#[derive(Debug)]
pub struct Budget {
    bytes_left: Cell<usize>,
    refused: Cell<bool>,
}

/// The work was not done. That is never a reason to refuse the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spent;

impl Default for Budget {
    fn default() -> Self {
        Self {
            bytes_left: Cell::new(REVIEW_BYTES),
            refused: Cell::new(false),
        }
    }
}

impl Budget {
    /// A draw that does not fit takes nothing, so smaller ones may still succeed.
    pub fn draw(&self, bytes: usize) -> Result<(), Spent> {
        let Some(left) = self.bytes_left.get().checked_sub(bytes) else {
            self.refused.set(true);
            return Err(Spent);
        };
        self.bytes_left.set(left);
        Ok(())
    }

    /// Whether some work was left undone.
    pub fn ran_out(&self) -> bool {
        self.refused.get()
    }
}
