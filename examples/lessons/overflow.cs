// Arithmetic wraps unless it is checked.
// Try --checked, and --heap-limit 256K.
using System;
using System.Numerics;

class Program
{
    static void Main()
    {
        int most = int.MaxValue, plain = 0, kept = 0;
        int wrapped = unchecked(most + 1);
        try {
            plain = most + 1;    // as --checked says
        } catch (OverflowException byOption) { }
        try {
            kept = checked(most + 1);
        } catch (OverflowException byKeyword) { }

        // A check covers only what is written in it.
        int sum = 200;
        byte cut = unchecked((byte)checked(sum + 100));

        decimal money = decimal.MaxValue;
        try {
            money = unchecked(money + 1);
        } catch (OverflowException always) { }

        BigInteger huge = most;
        huge += 1;
        try {
            for (int n = 64; n < 1 << 22; n *= 4)
                huge <<= n;
        } catch (OutOfMemoryException noRoom) {
            Console.WriteLine("out of memory");
        }
        Console.WriteLine(wrapped);
    }
}
