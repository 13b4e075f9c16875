// Native integers, with answers that are the same at any width.
using System.Buffers.Binary;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

unsafe {
    int bits = 8 * sizeof(nint);
    void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string text = "") =>
        Console.WriteLine($"{holds}: {text}");

    Check(IntPtr.Size == sizeof(void*) && Environment.Is64BitProcess == (bits == 64));
    Check(nint.MaxValue > 0 && nint.MinValue == -nint.MaxValue - 1 && nuint.MaxValue == ~(nuint)0);
    Check(((nint)(-1)).ToString("x").Length == bits / 4 && $"{(nint)(-1):x}".Length == bits / 4);
    Check(nint.TryParse("5000000000", out _) == (bits == 64) && nuint.Parse("77") == 77);
    Check(BitOperations.LeadingZeroCount((nuint)1) == bits - 1 && nint.LeadingZeroCount(1) == bits - 1);
    Check(BitOperations.TrailingZeroCount((nint)0) == bits && nint.PopCount(-1) == bits);
    Check(BitOperations.RotateRight((nuint)1, 1) == (nuint)1 << bits - 1);
    Check(nint.RotateLeft(nint.MinValue, 1) == 1 && nuint.Log2(nuint.MaxValue) == (nuint)bits - 1);
    Check(BinaryPrimitives.ReverseEndianness((nint)1) == (nint)1 << bits - 8);
    Check(((IBinaryInteger<nint>)(nint)5).GetShortestBitLength() == 3);
    Check(((IBinaryInteger<nint>)(nint)5).GetByteCount() == sizeof(nint));

    // Each of these must leave the next word alone.
    nint[] words = [1, 2, 3];
    Check(nint.TryParse("-7", out words[0]) && words is [-7, 2, 3]);
    Check(Interlocked.Exchange(ref words[0], -8) == -7 && words is [-8, 2, 3]);
    Check(Interlocked.CompareExchange(ref words[0], 9, -8) == -8 && words is [9, 2, 3]);
    fixed (nint* first = words) {
        Marshal.WriteIntPtr((nint)first, 4);
        Check(Marshal.ReadIntPtr((nint)first) == 4 && words is [4, 2, 3]);
    }
    BinaryPrimitives.ReverseEndianness(words, words);
    Check(words[2] == (nint)3 << bits - 8);

    long wide = 0;
    Volatile.Write(ref wide, 0x1122334455667788);
    Check(wide == 0x1122334455667788 && Volatile.Read(ref wide) == wide);

    object[] objects = ["a", "b", "c", "d", "e"];
    Array.Clear(objects, 1, 3);
    Check(objects is ["a", null, null, null, "e"]);
    var grid = Array.CreateInstance(typeof(short), [2, 3], [5, 7]);
    grid.SetValue((short)6, 6, 9);
    Check(grid.Rank == 2 && grid.GetLength(1) == 3 && grid.GetLowerBound(1) == 7 && ((short[,])grid)[6, 9] == 6);
}

foreach (double x in new[] { double.NaN, 1e20, -1e20, 3e9, -3e9, 5e9, 1e19, -0.9, -1.5, 300.7, 2147483647.5 })
    Console.WriteLine($"{(int)x} {(uint)x} {(long)x} {(ulong)x} {(int)(float)x} {(ulong)(float)x} {(byte)x} {(short)x}");
