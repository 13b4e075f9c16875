// Conversions between all the numeric types. A float is converted only to integers that hold it,
// since ECMA-335 leaves the other results unspecified.
using System;

static class Conversions
{
    static void Row(params object[] cells) => Console.WriteLine(string.Join(" ", cells));
    static string Bits(double value) => BitConverter.DoubleToInt64Bits(value).ToString("X");

    static void From(int n) =>
        Row((sbyte)n, (byte)n, (short)n, (ushort)n, (int)(char)n, (uint)n, (long)n, (ulong)n,
            Bits((float)n), Bits(n));

    static void From(uint n) =>
        Row((sbyte)n, (short)n, (int)n, (long)n, (ulong)n, Bits((float)n), Bits(n));

    static void From(long n) =>
        Row((sbyte)n, (byte)n, (short)n, (ushort)n, (int)n, (uint)n, (ulong)n, Bits((float)n), Bits(n));

    static void From(ulong n) => Row((byte)n, (int)n, (uint)n, (long)n, Bits((float)n), Bits(n));

    static void From(double x)
    {
        Console.Write(Bits((float)x));
        if (x > -129 && x < 128) Console.Write(" i1=" + (sbyte)x);
        if (x > -1 && x < 256) Console.Write(" u1=" + (byte)x);
        if (x > -32769 && x < 32768) Console.Write(" i2=" + (short)x);
        if (x > -1 && x < 65536) Console.Write(" u2=" + (ushort)x);
        if (x > -2147483649.0 && x < 2147483648.0) Console.Write(" i4=" + (int)x);
        if (x > -1 && x < 4294967296.0) Console.Write(" u4=" + (uint)x);
        if (x >= long.MinValue && x < 9223372036854775808.0) Console.Write(" i8=" + (long)x);
        if (x > -1 && x < 18446744073709551616.0) Console.Write(" u8=" + (ulong)x);
        Console.WriteLine();
    }

    static void Main()
    {
        foreach (int n in new[] { 0, -1, 127, 128, 256, -129, 32768, 65536, 16777217, int.MinValue })
        {
            From(n);
            From((uint)n);
        }
        foreach (long n in new[] { -1, 1L << 31, 1L << 32, (1L << 53) + 1, long.MaxValue, long.MinValue })
        {
            From(n);
            From((ulong)n);
        }
        double[] reals = {
            0.999, -0.999, 127.9, -128.9, 255.5, 65535.9, 2147483647.9, -2147483648.9, 4294967295.5,
            -9223372036854775808.0, 9223372036854775808.0, 1.8e19, 1e39, 1e-46, 1e-40
        };
        foreach (double x in reals) From(x);
        foreach (float x in new[] { 2.5f, -2.5f, 16777216f, -2147483648f }) Row((int)x, (long)x, Bits(x));

        byte small = 250;
        sbyte signed = 120;
        char letter = char.MaxValue;
        Row(small += 10, signed += 10, (int)++letter, small << 8, signed >> 1, -small);
        Row(Convert.ToInt32(2.5), Convert.ToInt32(3.5), Convert.ToByte(true), Convert.ToChar(65));
    }
}
