// Member references that C# cannot write.
.assembly extern mscorlib {}
.assembly il_members {}

.class Twins`1<T> extends [mscorlib]System.Object {
    .field public !T twin
    .field public int32 twin
    .method public specialname rtspecialname instance void .ctor() { ret }
    .method public instance string Pick(!T first) { ldstr "by parameter" ret }
    .method public instance string Pick(int32 first) { ldstr "by int32" ret }
}

.class Heir`1<U> extends class Twins`1<!U[]> {
    .method public specialname rtspecialname instance void .ctor() { ret }
}

.class Program extends [mscorlib]System.Object {
    .method static void Main() {
        .entrypoint
        .locals init (class Twins`1<float32> twins)
        newobj instance void class Twins`1<float32>::.ctor()
        stloc twins
        ldloc twins
        ldc.r4 2.5
        stfld !0 class Twins`1<float32>::twin
        ldloc twins
        ldc.i4.7
        stfld int32 class Twins`1<float32>::twin
        ldloc twins
        ldfld !0 class Twins`1<float32>::twin
        call void [mscorlib]System.Console::WriteLine(float32)
        ldloc twins
        ldfld int32 class Twins`1<float32>::twin
        call void [mscorlib]System.Console::WriteLine(int32)

        // An inherited method, named through the derived type and spelt in its parameters.
        newobj instance void class Heir`1<string>::.ctor()
        ldnull
        call instance string class Heir`1<string>::Pick(!0[])
        call void [mscorlib]System.Console::WriteLine(string)
        ret
    }
}
