// Unboxing checks the box's type, then copies
// the value out. It allocates nothing.
using System;

struct Pair { public int A, B; }

class Program
{
    static void Main()
    {
        Pair pair = new Pair { A = 1, B = 2 };
        object box = pair;
        Pair copy = (Pair)box;

        object five = 5, nothing = null;
        try {
            long wide = (long)five;
        } catch (InvalidCastException wrong) {
            Console.WriteLine("an int is no long");
        }
        try {
            int none = (int)nothing;
        } catch (NullReferenceException empty) {
            Console.WriteLine("null is no box");
        }

        int? without = null, with = 8;
        object noBox = without;
        object intBox = with;
        Console.WriteLine(copy.B + (int)intBox);
    }
}
