// Every conv.ovf form, from each kind of stack value. A row is one number, and has a cell for each
// form, with ! for an overflow. The native-sized forms get only values that fit 31 bits.
.assembly extern mscorlib {}
.assembly il_overflow {}

.class Program extends [mscorlib]System.Object {
  .method static int64 FromInt32(int32 number, int32 form) {
    ldarg.0 ldarg.1
    switch (to_i1, to_u1, to_i2, to_u2, to_i4, to_u4, to_i8, to_u8, to_i1_un, to_u1_un,
            to_i2_un, to_u2_un, to_i4_un, to_u4_un, to_i8_un, to_u8_un)
    conv.i8 ret
  to_i1: conv.ovf.i1 conv.i8 ret
  to_u1: conv.ovf.u1 conv.u8 ret
  to_i2: conv.ovf.i2 conv.i8 ret
  to_u2: conv.ovf.u2 conv.u8 ret
  to_i4: conv.ovf.i4 conv.i8 ret
  to_u4: conv.ovf.u4 conv.u8 ret
  to_i8: conv.ovf.i8 conv.i8 ret
  to_u8: conv.ovf.u8 conv.u8 ret
  to_i1_un: conv.ovf.i1.un conv.i8 ret
  to_u1_un: conv.ovf.u1.un conv.u8 ret
  to_i2_un: conv.ovf.i2.un conv.i8 ret
  to_u2_un: conv.ovf.u2.un conv.u8 ret
  to_i4_un: conv.ovf.i4.un conv.i8 ret
  to_u4_un: conv.ovf.u4.un conv.u8 ret
  to_i8_un: conv.ovf.i8.un conv.i8 ret
  to_u8_un: conv.ovf.u8.un conv.u8 ret
  }

  .method static int64 FromInt64(int64 number, int32 form) {
    ldarg.0 ldarg.1
    switch (to_i1, to_u1, to_i2, to_u2, to_i4, to_u4, to_i8, to_u8, to_i1_un, to_u1_un,
            to_i2_un, to_u2_un, to_i4_un, to_u4_un, to_i8_un, to_u8_un)
    conv.i8 ret
  to_i1: conv.ovf.i1 conv.i8 ret
  to_u1: conv.ovf.u1 conv.u8 ret
  to_i2: conv.ovf.i2 conv.i8 ret
  to_u2: conv.ovf.u2 conv.u8 ret
  to_i4: conv.ovf.i4 conv.i8 ret
  to_u4: conv.ovf.u4 conv.u8 ret
  to_i8: conv.ovf.i8 conv.i8 ret
  to_u8: conv.ovf.u8 conv.u8 ret
  to_i1_un: conv.ovf.i1.un conv.i8 ret
  to_u1_un: conv.ovf.u1.un conv.u8 ret
  to_i2_un: conv.ovf.i2.un conv.i8 ret
  to_u2_un: conv.ovf.u2.un conv.u8 ret
  to_i4_un: conv.ovf.i4.un conv.i8 ret
  to_u4_un: conv.ovf.u4.un conv.u8 ret
  to_i8_un: conv.ovf.i8.un conv.i8 ret
  to_u8_un: conv.ovf.u8.un conv.u8 ret
  }

  .method static int64 FromFloat(float64 number, int32 form) {
    ldarg.0 ldarg.1
    switch (to_i1, to_u1, to_i2, to_u2, to_i4, to_u4, to_i8, to_u8)
    conv.i8 ret
  to_i1: conv.ovf.i1 conv.i8 ret
  to_u1: conv.ovf.u1 conv.u8 ret
  to_i2: conv.ovf.i2 conv.i8 ret
  to_u2: conv.ovf.u2 conv.u8 ret
  to_i4: conv.ovf.i4 conv.i8 ret
  to_u4: conv.ovf.u4 conv.u8 ret
  to_i8: conv.ovf.i8 conv.i8 ret
  to_u8: conv.ovf.u8 conv.u8 ret
  }

  .method static int64 ToNative(int32 number, int32 form) {
    ldarg.0 ldarg.1
    switch (to_i, to_u, to_i_un, to_u_un)
    conv.i8 ret
  to_i: conv.ovf.i conv.i8 ret
  to_u: conv.ovf.u conv.u8 ret
  to_i_un: conv.ovf.i.un conv.i8 ret
  to_u_un: conv.ovf.u.un conv.u8 ret
  }

  .method static void Row<T>(!!T number, native int convert, int32 forms) {
    .locals init (int32 form)
    ldstr "{0}:" ldarg.0 box !!T call void [mscorlib]System.Console::Write(string, object)
  next:
    .try {
      ldstr " {0}" ldarg.0 ldloc form ldarg.1 calli int64(!!T, int32) box [mscorlib]System.Int64
      call void [mscorlib]System.Console::Write(string, object)
      leave.s step
    } catch [mscorlib]System.OverflowException {
      pop ldstr " !" call void [mscorlib]System.Console::Write(string)
      leave.s step
    }
  step:
    ldloc form ldc.i4.1 add dup stloc form ldarg.2 blt.s next
    call void [mscorlib]System.Console::WriteLine()
    ret
  }

  .method static void Int32Row(int32 number) {
    ldarg.0 ldftn int64 Program::FromInt32(int32, int32) ldc.i4.s 16
    call void Program::Row<int32>(!!0, native int, int32) ret
  }

  .method static void Int64Row(int64 number) {
    ldarg.0 ldftn int64 Program::FromInt64(int64, int32) ldc.i4.s 16
    call void Program::Row<int64>(!!0, native int, int32) ret
  }

  .method static void FloatRow(float64 number) {
    ldarg.0 ldftn int64 Program::FromFloat(float64, int32) ldc.i4.s 8
    call void Program::Row<float64>(!!0, native int, int32) ret
  }

  .method static void NativeRow(int32 number) {
    ldarg.0 ldftn int64 Program::ToNative(int32, int32) ldc.i4.s 4
    call void Program::Row<int32>(!!0, native int, int32) ret
  }

  .method static void Main() {
    .entrypoint
    ldc.i4 -2147483648 call void Program::Int32Row(int32)
    ldc.i4 -32769 call void Program::Int32Row(int32)
    ldc.i4 -128 call void Program::Int32Row(int32)
    ldc.i4 -1 call void Program::Int32Row(int32)
    ldc.i4 127 call void Program::Int32Row(int32)
    ldc.i4 128 call void Program::Int32Row(int32)
    ldc.i4 256 call void Program::Int32Row(int32)
    ldc.i4 32768 call void Program::Int32Row(int32)
    ldc.i4 65536 call void Program::Int32Row(int32)
    ldc.i8 -2147483649 call void Program::Int64Row(int64)
    ldc.i8 -129 call void Program::Int64Row(int64)
    ldc.i8 -1 call void Program::Int64Row(int64)
    ldc.i8 255 call void Program::Int64Row(int64)
    ldc.i8 65535 call void Program::Int64Row(int64)
    ldc.i8 2147483647 call void Program::Int64Row(int64)
    ldc.i8 2147483648 call void Program::Int64Row(int64)
    ldc.i8 4294967296 call void Program::Int64Row(int64)
    ldc.r8 -129.0 call void Program::FloatRow(float64)
    ldc.r8 -1.0 call void Program::FloatRow(float64)
    ldc.r8 127.0 call void Program::FloatRow(float64)
    ldc.r8 200.5 call void Program::FloatRow(float64)
    ldc.r8 65536.0 call void Program::FloatRow(float64)
    ldc.r8 4294967295.0 call void Program::FloatRow(float64)
    ldc.r8 1.0e19 call void Program::FloatRow(float64)
    ldc.r8 2.0e19 call void Program::FloatRow(float64)
    ldc.i4 0 call void Program::NativeRow(int32)
    ldc.i4 2147483647 call void Program::NativeRow(int32)
    ret
  }
}
