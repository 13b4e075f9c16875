// Folds in shapes that no C# compiler writes.
.assembly extern mscorlib {}
.assembly il_folds {}

.class Program extends [mscorlib]System.Object {
  .method static void Show(int32) { ldarg.0  call void [mscorlib]System.Console::WriteLine(int32)  ret }

  .method static int32 BranchToTheTest(bool) {
    ldnull  ldarg.0  brtrue test
    pop  ldc.i4.1  box int32
  test:
    brtrue boxed
    ldc.i4.0  ret
  boxed:
    ldc.i4.1  ret
  }

  .method static int32 BranchToTheUnbox(object) {
    ldarg.0  dup  brtrue open
    pop  ldc.i4.7  box int32
  open:
    unbox.any int32  ret
  }

  .method static int32 BranchToTheCall(object) {
    ldarg.0  dup  brtrue hash
    pop  ldc.i4.7  box int32
  hash:
    callvirt instance int32 [mscorlib]System.Object::GetHashCode()  ret
  }

  // The loop has a value on the stack, and only the dead path enters it at its top.
  .method static int32 LoopEnteredInTheMiddle() {
    ldc.i4.1
    ldc.i4.0  box int32  brtrue middle
  top:
    ldc.i4.2  mul
  middle:
    dup  ldc.i4 100  blt top
    ret
  }

  .method static int32 DeadLoopOverAValue() {
    ldc.i4.5
    ldc.i4.0  box int32  brtrue end
  top:
    ldc.i4.1  add  dup  ldc.i4 100  blt top
  end:
    ret
  }

  .method static void Main() { .entrypoint
    ldc.i4.0  call int32 Program::BranchToTheTest(bool)  call void Program::Show(int32)
    ldc.i4.1  call int32 Program::BranchToTheTest(bool)  call void Program::Show(int32)
    ldnull  call int32 Program::BranchToTheUnbox(object)  call void Program::Show(int32)
    ldc.i4.3  box int32  call int32 Program::BranchToTheUnbox(object)  call void Program::Show(int32)
    ldnull  call int32 Program::BranchToTheCall(object)  call void Program::Show(int32)
    ldc.i4.3  box int32  call int32 Program::BranchToTheCall(object)  call void Program::Show(int32)
    call int32 Program::LoopEnteredInTheMiddle()  call void Program::Show(int32)
    call int32 Program::DeadLoopOverAValue()  call void Program::Show(int32)
    ret
  }
}
