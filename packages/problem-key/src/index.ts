export type {
  ElementType,
  FftProblem,
  FieldValue,
  GemmProblem,
  Problem,
  TopkProblem,
  Transpose,
} from "./problem.js";
