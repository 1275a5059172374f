/**
 * Asks trees and forests, and nothing more. A bundler that splits code keeps the learner out of the
 * chunk that imports this.
 * @module
 */
export { chooseFromForest } from "../forest.js";
export { findLeaf, type Trace, verdict } from "../tree.js";
