// Explicit and packed layouts, fixed buffers, and a large struct with references spread through it.
using System;
using System.Runtime.InteropServices;

[StructLayout(LayoutKind.Explicit)]
struct Word
{
    [FieldOffset(0)] public ulong Bits;
    [FieldOffset(0)] public double Real;
    [FieldOffset(0)] public uint Low;
    [FieldOffset(4)] public float High;
    [FieldOffset(3)] public short Straddling;
    [FieldOffset(7)] public sbyte Top;
}

[StructLayout(LayoutKind.Sequential, Pack = 1)]
struct Packed { public byte Tag; public int Length; public short Flags; public long Stamp; }

struct Padded { public byte Tag; public int Length; public short Flags; }

[StructLayout(LayoutKind.Sequential, Size = 40)]
struct Reserved { public int Used; }

unsafe struct Sector { public fixed ushort Words[64]; }

struct Row { public long A, B, C; public string Name; public byte Mark; }

struct Block { public Row First, Second, Third, Fourth; }

struct Sheet { public Block Left, Right; public int[] Totals; }

static unsafe class Layouts
{
    static Sheet Mirrored(Sheet sheet)
    {
        Block left = sheet.Left;
        sheet.Left = sheet.Right;
        sheet.Right = left;
        sheet.Totals = new[] { 1, 2, 3 };
        GC.Collect();
        return sheet;
    }

    static void Main()
    {
        var word = new Word { Real = -1.1 };
        Console.WriteLine("{0:X} {1:X} {2} {3} {4}", word.Bits, word.Low, word.High,
                          word.Straddling, word.Top);
        Console.WriteLine("{0} {1} {2} {3} {4}", sizeof(Word), sizeof(Packed), sizeof(Padded),
                          sizeof(Reserved), sizeof(Sector));

        var packed = new Packed { Tag = 1, Length = 0x05040302, Flags = 0x0706, Stamp = -2 };
        for (int i = 0; i < sizeof(Packed); i++) Console.Write(((byte*)&packed)[i] + " ");
        Console.WriteLine();

        Sector sector;
        for (int i = 0; i < 64; i++) sector.Words[i] = (ushort)(i * 1000);
        Sector copy = sector;
        sector.Words[63] = 0;
        Console.WriteLine(copy.Words[63] + " " + sector.Words[62]);

        var sheets = new Sheet[2];
        sheets[0].Left.Fourth = new Row { C = long.MinValue, Name = "row" + 4, Mark = 200 };
        sheets[0].Right.First.Name = new string('r', 3);
        sheets[1] = Mirrored(sheets[0]);
        sheets[0] = default(Sheet);
        GC.Collect();
        Row row = sheets[1].Right.Fourth;
        Console.WriteLine(row.Name + " " + row.C + " " + row.Mark + " " + sheets[1].Left.First.Name);
    }
}
