//! Random specs, solved by every route and compared with plain enumeration.
