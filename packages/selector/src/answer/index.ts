/**
 * Asks a selector, and nothing more. A bundler that splits code keeps the reader and the learner
 * out of the chunk that imports this.
 * @module
 */

export { selectGuarded } from "../guard.js";
export { select } from "../select.js";
