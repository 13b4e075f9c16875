// Bare unbox gives the address of the value in a box, and reads none of it.
// unbox.any, which a C# cast uses, copies the value too.
.assembly extern mscorlib {}
.assembly Unbox {}

.class Program extends [mscorlib]System.Object
{
    .method static void AddressOnly(object boxed)
    {
        ldarg.0
        unbox [mscorlib]System.Int64
        pop
        ret
    }

    .method static void WholeValue(object boxed)
    {
        ldarg.0
        unbox.any [mscorlib]System.Int64
        pop
        ret
    }

    .method static void Main()
    {
        .entrypoint
        ldc.i8 0x1122334455667788
        box [mscorlib]System.Int64
        dup
        call void Program::AddressOnly(object)
        call void Program::WholeValue(object)
        ret
    }
}
