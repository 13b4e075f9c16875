// Marshal's strings and structures. What it prints does not depend on the size of a pointer.
using System;
using System.Runtime.InteropServices;
using System.Security;

[StructLayout(LayoutKind.Sequential, Pack = 2)]
unsafe struct Header
{
    public byte Kind;
    public long Length;
    public bool Flag;
    [MarshalAs(UnmanagedType.I1)] public bool Small;
    public char Letter;
    [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 5)] public string Name;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 2)] public Point[] Corners;
    public fixed short Spare[3];
    public DayOfWeek Day;
}

struct Point { public short X; public byte Y; }

[StructLayout(LayoutKind.Explicit, Size = 12)]
struct Union { [FieldOffset(0)] public float Real; [FieldOffset(0)] public int Bits; }

[StructLayout(LayoutKind.Sequential, CharSet = CharSet.Unicode)]
class Named { public string Wide; [MarshalAs(UnmanagedType.LPStr)] public string Narrow; public char Mark; }

[StructLayout(LayoutKind.Sequential)]
class Ranked : Named { public double Rank; }

[StructLayout(LayoutKind.Sequential, Size = 8)] class Padded { public byte A; }
[StructLayout(LayoutKind.Sequential, Size = 16)] class MorePadded : Padded { public byte B; }

// Half a million fields, in a few types.
struct Two<T> { public T A, B; }
struct Sixteen<T> { public Two<Two<Two<Two<T>>>> All; }
struct Tower { public Sixteen<Sixteen<Sixteen<Sixteen<Two<Two<Two<byte>>>>>>> All; }

static unsafe class Marshalling
{
    static void Main()
    {
        foreach (var type in new[] { typeof(Header), typeof(Point), typeof(Union), typeof(MorePadded), typeof(Tower), typeof(bool), typeof(char), typeof(long), typeof(Guid), typeof(decimal), typeof(string), typeof(DateTime) })
            try { Console.WriteLine(type.Name + " " + Marshal.SizeOf(type)); }
            catch (ArgumentException) { Console.WriteLine(type.Name + " has no size"); }
        Console.WriteLine(Marshal.OffsetOf<Header>("Corners") + " " + Marshal.OffsetOf<Header>("Day"));

        var header = new Header { Kind = 1, Length = -2, Flag = true, Small = true, Letter = 'L', Name = "tenpin", Day = DayOfWeek.Friday,
                                  Corners = new[] { new Point { X = 3, Y = 4 }, new Point { X = 5, Y = 6 } } };
        header.Spare[2] = 7;
        var bytes = new byte[64];
        IntPtr block = Marshal.AllocHGlobal(bytes.Length);
        Marshal.Copy(bytes, 0, block, bytes.Length);
        Marshal.StructureToPtr(header, block, false);
        Marshal.Copy(block, bytes, 0, bytes.Length);
        Console.WriteLine(BitConverter.ToString(bytes, 0, Marshal.SizeOf(header)));
        var back = Marshal.PtrToStructure<Header>(block);
        Console.WriteLine($"{back.Length} {back.Flag} {back.Letter} {back.Name} {back.Corners[1].Y} {back.Spare[2]} {back.Day}");

        Marshal.StructureToPtr(new Named { Wide = "old" }, block, false);
        Marshal.DestroyStructure<Named>(block);
        Marshal.StructureToPtr(new Ranked { Wide = "wïde", Narrow = "närrow", Mark = 'Ω', Rank = 1.5 }, block, false);
        var ranked = new Ranked();
        Marshal.PtrToStructure(block, ranked);
        Console.WriteLine($"{ranked.Wide} {ranked.Narrow} {ranked.Mark} {ranked.Rank} {Marshal.PtrToStringUni(Marshal.ReadIntPtr(block), 2)}");
        Marshal.FreeHGlobal(block);

        IntPtr narrow = Marshal.StringToHGlobalAnsi("héllo"), wide = Marshal.StringToHGlobalUni("wörld");
        Console.WriteLine($"{Marshal.PtrToStringAnsi(narrow)} {Marshal.PtrToStringAnsi(narrow, 3)} {Marshal.PtrToStringUni(wide)} {Marshal.ReadInt16(wide, 2)}");
        IntPtr lengthy = Marshal.StringToHGlobalAnsi(new string('x', 1000));
        long before = GC.GetAllocatedBytesForCurrentThread();
        Marshal.PtrToStringAnsi(lengthy);
        Console.WriteLine("one string: " + (GC.GetAllocatedBytesForCurrentThread() - before < 3000));
        var secret = new SecureString();
        secret.AppendChar('s');
        IntPtr counted = Marshal.SecureStringToBSTR(secret);
        Console.WriteLine(Marshal.PtrToStringBSTR(counted) + Marshal.ReadInt32(counted, -4));
        Marshal.ZeroFreeBSTR(counted);
        fixed (byte* first = bytes)
            Console.WriteLine((byte*)Marshal.UnsafeAddrOfPinnedArrayElement(bytes, 5) - first);
    }
}
