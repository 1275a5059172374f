/** The best that a device was seen to do. */
export interface Ceilings {
  /** In f32, counting a multiply-add as two. */
  readonly flopsPerMicro: number;
  /** In a large copy, counting what is read and what is written. */
  readonly bytesPerMicro: number;
  /** The time of a launch that does next to nothing. */
  readonly launchMicros: number;
}
