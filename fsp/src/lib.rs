//! A compiler and model checker for FSP.
