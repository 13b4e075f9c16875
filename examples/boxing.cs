using System;

// A box is a copy of a value on the heap. To see it being made:
//   tenpin trace boxing.cs --method Box -o -
class Boxing
{
    static int Box(int value)
    {
        object box = value;
        value = 0x0BADF00D;
        return (int)box;
    }

    static void Main()
    {
        Box(0); // the first call also compiles the method
        Console.WriteLine("The box still holds 0x{0:X8}.", Box(0x12345678));
    }
}
