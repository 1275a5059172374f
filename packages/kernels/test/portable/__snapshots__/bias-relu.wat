(module
  (import "device" "memory" (memory 1))
  (func (export "elementwise")
    (param $a i32) (param $b i32) (param $y i32) (param $n0 i32) (param $n1 i32) (param $aOffset i32)
    (param $a1 i32) (param $bOffset i32) (param $b1 i32) (param $yOffset i32) (param $y1 i32)
    (local $at1 i32) (local $aRow i32) (local $bRow i32) (local $yRow i32) (local $vectorsEnd i32)
    (local $at0 i32) (local $aValue v128) (local $bValue v128) (local $t2 v128) (local $t3 v128)
    (local $at0_2 i32) (local $aValue_2 f32) (local $bValue_2 f32) (local $t2_2 f32)
    (local $t3_2 f32)
    (local.set $at1 (i32.const 0))
    (if (i32.lt_s (local.get $at1) (local.get $n1)) (then
      (loop $at1
        (local.set $aRow (i32.add (local.get $aOffset) (i32.mul (local.get $at1) (local.get $a1))))
        (local.set $bRow (i32.add (local.get $bOffset) (i32.mul (local.get $at1) (local.get $b1))))
        (local.set $yRow (i32.add (local.get $yOffset) (i32.mul (local.get $at1) (local.get $y1))))
        (local.set $vectorsEnd (i32.and (local.get $n0) (i32.const -4)))
        (local.set $at0 (i32.const 0))
        (if (i32.lt_s (local.get $at0) (local.get $vectorsEnd)) (then
          (loop $at0
            (local.set $aValue
              (v128.load
                (i32.add (local.get $a) (i32.shl (i32.add (local.get $aRow) (local.get $at0)) (i32.const 2)))))
            (local.set $bValue
              (v128.load
                (i32.add (local.get $b) (i32.shl (i32.add (local.get $bRow) (local.get $at0)) (i32.const 2)))))
            (local.set $t2 (f32x4.add (local.get $aValue) (local.get $bValue)))
            (local.set $t3 (f32x4.pmax (local.get $t2) (v128.const f32x4 0.0 0.0 0.0 0.0)))
            (v128.store
              (i32.add (local.get $y) (i32.shl (i32.add (local.get $yRow) (local.get $at0)) (i32.const 2)))
              (local.get $t3))
            (local.set $at0 (i32.add (local.get $at0) (i32.const 4)))
            (br_if $at0 (i32.lt_s (local.get $at0) (local.get $vectorsEnd))))))
        (local.set $at0_2 (local.get $vectorsEnd))
        (if (i32.lt_s (local.get $at0_2) (local.get $n0)) (then
          (loop $at0_2
            (local.set $aValue_2
              (f32.load
                (i32.add (local.get $a) (i32.shl (i32.add (local.get $aRow) (local.get $at0_2)) (i32.const 2)))))
            (local.set $bValue_2
              (f32.load
                (i32.add (local.get $b) (i32.shl (i32.add (local.get $bRow) (local.get $at0_2)) (i32.const 2)))))
            (local.set $t2_2 (f32.add (local.get $aValue_2) (local.get $bValue_2)))
            (local.set $t3_2 (f32.max (local.get $t2_2) (f32.const 0.0)))
            (f32.store
              (i32.add (local.get $y) (i32.shl (i32.add (local.get $yRow) (local.get $at0_2)) (i32.const 2)))
              (local.get $t3_2))
            (local.set $at0_2 (i32.add (local.get $at0_2) (i32.const 1)))
            (br_if $at0_2 (i32.lt_s (local.get $at0_2) (local.get $n0))))))
        (local.set $at1 (i32.add (local.get $at1) (i32.const 1)))
        (br_if $at1 (i32.lt_s (local.get $at1) (local.get $n1))))))))
